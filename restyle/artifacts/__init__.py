"""What the stages leave on disk.

`layout` has the paths, and `disk` the atomic writes. `parquet` reads and writes tables, whose columns are in
`schemas/`, and `tensors` does so for weights.
"""
