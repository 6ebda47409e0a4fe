"""The pipeline's stages. `python -m restyle.tasks STAGE` calls `run` in the module of that name.

- First: setup, config and preprocess.
- Shared networks: pretrain, checker and judges.
- Distillation: prompts, teacher, fill, offers and pairs. `restyle preview` calls preview.
- Each system: needs, index, train and transfer. Outputs made elsewhere come in by external.
- Last: evaluate and report.
- Not stages: guard.py (locks), inputs.py (reading the corpus), resumable.py (checkpoints) and costs.py.
"""
