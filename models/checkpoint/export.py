"""A user's own network is shared as it is, unless its tokenizer was given words that cannot be."""

import re
from pathlib import Path

from restyle.errors import RestyleError
from restyle.models.checkpoint.files import NETWORK
from restyle.nn.redaction import WordFilter
from restyle.runtime.hub import from_pretrained
from restyle.text.tokens import words

_CONTROL = re.compile(r"<[^@.]*>|\[[^@.]*\]|>>\w+<<|__\w+__|[a-z]{2,3}_[A-Z][A-Za-z]{1,3}")  # or a language


def redact(folder: Path, is_shareable: WordFilter) -> None:
    from transformers import AutoTokenizer

    for token in from_pretrained(AutoTokenizer, str(folder / NETWORK)).get_added_vocab():
        has_id = re.search(r"\d{5}", token)  # which `words` would read as any number
        if has_id or not (_CONTROL.fullmatch(token) or all(map(is_shareable, words(token)))):
            raise RestyleError(
                f"the checkpoint's tokenizer was given the token {token!r}, which is an address, a code or "
                "a rare word, so it cannot be shared. Train the checkpoint without that token."
            )
