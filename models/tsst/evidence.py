"""Showing what a rewrite took from the retrieved sentences, as the paper's Table 4 does."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from restyle.text.words import Draft, WordEdit


def mark(text: str, words: Iterable[str]) -> str:
    """The text with the words in [brackets], in whatever case and with whichever apostrophe it has them."""
    patterns = [
        ("" if word.startswith(("'", "n't")) else r"(?<!\w)") + re.escape(word).replace("'", "['’]")
        for word in sorted(set(words), key=len, reverse=True)
        if any(map(str.isalpha, word))
    ]
    if not patterns:
        return text
    return re.sub(rf"(?:{'|'.join(patterns)})(?=n['’]t|(?!\w))", r"[\g<0>]", text, flags=re.IGNORECASE)


def explain(edits: Sequence[WordEdit], retrieved: Sequence[str]) -> Draft:
    """An edit's evidence is the sentences that have its new words, or all of them if none has."""
    texts = list(dict.fromkeys(retrieved))

    def evidence(edit: WordEdit) -> tuple[str, ...]:
        marked = [mark(text, edit.new) for text in texts]
        return tuple([text for text in marked if text not in texts] or texts)

    new = [word for edit in edits for word in edit.new]
    return Draft(
        tuple(replace(edit, evidence=evidence(edit)) for edit in edits),
        tuple(f"retrieved: {mark(text, new)}" for text in texts),
    )
