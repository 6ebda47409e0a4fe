"""Users' tables and lines, in and out."""
