"""Distillation: teachers, their prompts and cached answers, and the filter of a student's pairs."""
