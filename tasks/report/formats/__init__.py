"""The formats in which a table is written beside the page, and downloaded from it."""

from restyle.tasks.report.formats.latex import as_latex
from restyle.tasks.report.formats.plain import as_csv, as_markdown

FORMATS = {"csv": as_csv, "md": as_markdown, "tex": as_latex}  # by suffix
