"""Second opinions on style."""

from collections.abc import Sequence
from pathlib import Path

import torch

from restyle.metrics.settings import ExtraJudge
from restyle.metrics.style import StyleJudge, TransformerJudge
from restyle.metrics.textcnn import TextCNN


def load_extra_judge(
    folder: Path, config: ExtraJudge, styles: Sequence[str], device: torch.device, *, cased: bool
) -> StyleJudge:
    if config.model is None:
        return TextCNN.load(folder, len(styles), device)
    return TransformerJudge.load(
        config.model, [config.labels.get(style, style) for style in styles], device, cased=cased
    )
