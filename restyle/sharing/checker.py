"""The checker without its data's private words, and without the runs that would give back its sentences."""

from pathlib import Path

from restyle.artifacts.disk import read_json, write_json
from restyle.artifacts.tensors import read_tensors, write_tensors
from restyle.limits import FEWEST_USES
from restyle.nn.redaction import Redaction, WordFilter
from restyle.quality.encoder import CASE_MARKS, PHRASES, TENSORS, WORDS, read_phrases, save_phrases


def redact_checker(folder: Path, is_shareable: WordFilter) -> None:
    redaction = Redaction(read_json(folder / WORDS), lambda word: word in CASE_MARKS or is_shareable(word))
    write_json(folder / WORDS, redaction.words)
    tensors = read_tensors(folder / TENSORS)
    tensors |= {name: redaction.of_rows(tensors[name]) for name in ("embedding.weight", "leans")}
    write_tensors(folder / TENSORS, tensors)
    size = len(redaction.words)
    for path in list(folder.glob(PHRASES.format("*"))):
        phrases = read_phrases(path).without_rare(FEWEST_USES, size)
        save_phrases(path, phrases.without_pairs(redaction.marks, redaction.spelt, size))
