"""The papers' tables and figures as named experiments.

- catalogue.yaml lists them, and catalogue.py reads it.
- running.py trains what is missing, and records.py keeps each run's scores in a file for git.
- tables.py and charts.py show those records, and writing.py puts them in the folder.
"""
