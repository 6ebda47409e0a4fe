"""The `restyle` command: arguments and printing only. Commands import what they need when they run."""
