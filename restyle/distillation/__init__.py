"""Teachers, their prompts and cached answers, and the filter of the pairs that a student learns from."""
