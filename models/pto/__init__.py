"""Point-Then-Operate (Wu et al. 2019), by the paper's parts. docs/pto.md lists where this departs from it.

Tables 1 and 2    operations.py: the operators, and what undoes each
Eq. 1, 2 and 5    model.py: the pointer and the word generators, with their LSTM's states from states.py
Section 4.3       selection.py: which operator training samples
Algorithm 1       train.py (the phases), step.py (one batch's losses), rewards.py (Eq. 3, 4, 8, 9 and 11)
Algorithm 2       decode.py, revision.py (the masks, sections 4.5.1 and 4.5.2), criterion.py (Eq. 12)
Model folder      files.py, export.py
"""
