"""What both training and loading know of recast's files."""

from typing import Any

import torch

from restyle.errors import RestyleError
from restyle.models.recast.model import Ends, Student

NETWORK = "network"  # a folder that transformers can load by itself
SETTINGS = "recast.json"
STYLE_CLASSIFIER = "critic.safetensors"
PAIRS = "pairs.parquet"  # the pairs that it learnt from, and those of its own that were dropped


def student_of(model: Any, tokenizer: Any, device: torch.device) -> Student:
    *before, closing = tokenizer("")["input_ids"] or [None]
    if closing is None or model.config.decoder_start_token_id is None:
        raise RestyleError(
            f"{model.name_or_path} does not mark where a text starts and ends, as BART and T5 do"
        )
    return Student(model, Ends([model.config.decoder_start_token_id, *before], closing), device)
