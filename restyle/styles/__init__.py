"""A style as a team writes it down, in one YAML file. Imports no torch."""
