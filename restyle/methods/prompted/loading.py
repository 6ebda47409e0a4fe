"""The teacher itself, as a system. Its weights are not in the folder."""

from collections.abc import Sequence
from pathlib import Path

import torch

from restyle.methods.protocol import Candidate
from restyle.methods.sentences.files import STYLES
from restyle.methods.sentences.generating import Direction, Generating
from restyle.models.prompted.settings import Decoding
from restyle.storage.disk import read_json
from restyle.teaching.briefing import read_briefing
from restyle.teaching.scoring import ask
from restyle.teaching.straying import fault_of
from restyle.workspace import layout

DEVICE = "auto"
HAS_STRENGTH = False


def load(folder: Path, decoding: Decoding, device: torch.device) -> Generating:
    briefing, styles = read_briefing(folder / layout.PROMPTS.name), read_json(folder / STYLES)
    teacher, steps = briefing.teacher(device), (f"rewritten by {briefing.model}",)

    def write(direction: Direction, sentences: Sequence[str]) -> list[list[Candidate]]:
        prompt = briefing.prompts[styles[direction.source], styles[direction.target]]
        usable = {
            answer.sentence: [Candidate(answer.text, steps, doubt=answer.doubt, is_teachers=True)]
            for answer in ask(teacher, prompt, list(dict.fromkeys(sentences)))
            if not fault_of(answer, rewriter.script.language)
        }
        return [usable.get(sentence, []) for sentence in sentences]

    rewriter = Generating.load(write, folder, device)
    return rewriter
