"""A sequence-to-sequence model, decoded by plain `generate`."""

from collections.abc import Sequence
from typing import Any

import torch

from restyle.method import Candidate
from restyle.nn.batching import batched, by_length
from restyle.rewriting.sentences.adapter import Direction, Writer

_BATCH = 16
_MOST_TOKENS = 300


def beam_search_writer(
    model: Any, tokenizer: Any, template: str, styles: Sequence[str], beam: int, device: torch.device
) -> Writer:
    """`template` goes before each sentence, and may name its `{style}` and `{target}`."""
    model.to(device).eval()
    end = tokenizer.eos_token_id

    def write(direction: Direction, sentences: Sequence[str]) -> list[list[Candidate]]:
        style, target = styles[direction.source], styles[direction.target]
        prefix = template.replace("{style}", style).replace("{target}", target)
        ids = tokenizer([prefix + sentence for sentence in sentences], split_special_tokens=True)["input_ids"]
        found: list[list[Candidate]] = [[] for _ in sentences]
        for rows in by_length(ids, _BATCH):
            if len(ids[rows[0]]) <= _MOST_TOKENS:
                outputs = generate(torch.tensor([ids[row] for row in rows], device=device))
                for row, n_best in zip(rows, batched(outputs, beam), strict=True):
                    found[row] = [scored(ids[row], output) for output in n_best if end in output]
        return found

    def generate(ids: torch.Tensor) -> list[list[int]]:
        """`beam` outputs for each source. One that was cut off has no `end`."""
        search = {"num_beams": beam, "num_return_sequences": beam, "do_sample": False}
        limits = {"max_new_tokens": 3 * ids.shape[1] // 2 + 8, "forced_eos_token_id": None}
        return model.generate(ids, attention_mask=torch.ones_like(ids), **search, **limits)[:, 1:].tolist()

    def scored(source: list[int], output: list[int]) -> Candidate:
        labels = torch.tensor([output[: output.index(end) + 1]], device=device)
        nll = model(labels.new_tensor([source]), labels=labels).loss.item() * labels.numel()
        text = tokenizer.decode(labels[0], skip_special_tokens=True).strip()
        return Candidate(text, ("rewritten as a whole",), nll=round(nll, 2))

    return write
