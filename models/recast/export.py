"""Recast without its pairs and their private words."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from restyle.artifacts.disk import read_json, write_json
from restyle.artifacts.schemas.pairs import read_pairs
from restyle.models.recast.files import PAIRS, SETTINGS, network_in
from restyle.models.recast.model import load_tokenizer
from restyle.models.recast.prompting import Encoder
from restyle.nn.batching import batched
from restyle.nn.redaction import WordFilter
from restyle.rewriting.sentences.files import MASKER
from restyle.rewriting.sentences.masking import Masker
from restyle.text.view import View

_BATCH = 1000  # texts


def redact(folder: Path, is_shareable: WordFilter) -> None:
    settings = read_json(folder / SETTINGS)
    settings.pop("ordinary", None)  # words of the pairs, in format 2
    if "templates" in settings and (folder / PAIRS).exists():
        encoder = Encoder(load_tokenizer(network_in(folder)), settings["templates"])
        settings["shortlist"] = _shareable_tokens(settings["shortlist"], folder, encoder, is_shareable)
    (folder / PAIRS).unlink(missing_ok=True)
    write_json(folder / SETTINGS, settings)


def _shareable_tokens(
    shortlist: Sequence[int], folder: Path, encoder: Encoder, is_shareable: WordFilter
) -> list[int]:
    """The rare pieces of a private word would confirm a guess at it. A rewrite can copy them all the same."""
    masker = Masker.from_dict(read_json(folder / MASKER))

    def masked(text: str) -> str:
        tokens = masker.language.tokenize(text)
        return masker.mask(text, tokens, lambda t: not is_shareable(text[t.start : t.end].lower())).text

    sides = {side for pair in read_pairs(folder / PAIRS) for side in pair[:2]}
    texts = [masked(View.of(side).text) for side in sides]
    # Every shortlist begins with the tokenizer's commonest tokens, whatever its pairs were.
    listed = {*shortlist, *encoder.tokenizer.all_special_ids}
    shareable = {*range(next(token for token in count() if token not in listed)), encoder.stop}
    for batch in batched(texts, _BATCH):
        shareable.update(*encoder.bare(batch))
    return [token for token in shortlist if token in shareable]
