"""`restyle check` and `restyle fix`: a style, held against the texts in a team's files.

walking, silencing, history   which files and texts are checked: ignore files, comments, and a git ref
source_file, refilling        a file's bytes and texts, edited and written back, and wrapped again
style, cache                  the model's rewrite of each text, which is asked for only once
terms                         a style file's forbidden terms in a text, which need no model
findings, review              what is wrong with a text, and the run that gathers it
"""
