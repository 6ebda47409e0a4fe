"""A cascade of other systems. It learns nothing, and `restyle/rewriting/cascade.py` does its work."""
