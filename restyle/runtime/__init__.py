"""The process and its machine.

`devices` chooses the CPU or a GPU, `hub` loads pretrained models, and `progress` shows the time left.
`privacy` turns telemetry off, `termination` handles signals, `lifetime` watches other processes,
`garbage` tunes the garbage collector, `threads` tunes OpenMP, and `git` runs git.
"""
