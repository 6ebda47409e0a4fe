"""Users' tables and lines, in and out.

sources, records, sinks         the input of `restyle transfer`, its stream of rows, and its output
code_blocks                     which lines of plain text are code
rows, headers, columns, cells   a table of any format: its header, the wanted columns, and their values
delimited, json_records         the readers of CSV and JSON
parquet_rows, workbooks         the readers of Parquet and xlsx, whose size `workbook_limits` bounds
reading, packing, watching      encodings, gzip, and files that change while they are read
writers                         a table written again with more columns
spreadsheets, markdown          escaping text for those formats
"""
