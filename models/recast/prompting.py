"""What the student reads, as text and as tokens: an instruction for the style, and then one passage."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from jinja2 import TemplateError

from restyle.nn.causal.special_tokens import bare_tokens, defused

TEXT = "{text}"  # the last one in a template is where the passage goes


def template_for(tokenizer: Any, description: str) -> str:
    """By the base's chat template if it has one, since that is where it has learnt to follow instructions."""
    style = defused(tokenizer, " ".join(description.split()).rstrip("."))
    instruction = f"Rewrite the text in this style, and keep the rest of its meaning: {style}."
    turns = [{"role": "system", "content": instruction}, {"role": "user", "content": TEXT}]
    if tokenizer.chat_template:
        with suppress(TemplateError):  # some have no system message
            options = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
            return tokenizer.apply_chat_template(turns, **options)
    return f"{tokenizer.bos_token or ''}{instruction}\nText:\n{TEXT}\nRewrite:\n"


class Encoder:
    def __init__(self, tokenizer: Any, templates: Sequence[str]) -> None:
        """There is a template for each style."""
        self.tokenizer, self.stop = tokenizer, tokenizer.eos_token_id
        wrappings = (template.rpartition(TEXT)[::2] for template in templates)
        self.prompts, self._endings = (
            tokenizer(list(texts), add_special_tokens=False)["input_ids"]
            for texts in zip(*wrappings, strict=True)
        )

    def bare(self, texts: Sequence[str]) -> list[list[int]]:
        return bare_tokens(self.tokenizer, texts)

    def start(self, source: Sequence[int], target: int) -> list[int]:
        return [*source, *self._endings[target]]

    def text(self, tokens: Sequence[int]) -> str:
        return self.tokenizer.decode(
            tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False
        ).strip()

    def copyable_tokens(self, texts: Sequence[str]) -> list[set[int]]:
        """Of each text's words, in any of the forms that a rewrite may give them."""
        forms = [list(_forms(text)) for text in texts]
        encoded = iter(self.bare([form for group in forms for form in group]))
        return [{token for _ in group for token in next(encoded)} for group in forms]


def _forms(text: str) -> Iterator[str]:
    """A word has other tokens at the start of a text, and in capitals."""
    yield from (f" {text}", f" {text.lower()}", f" {text.title()}", f" {text.upper()}")
    yield "\n".join(form for word in text.split() for form in {word: 0, word.capitalize(): 0})
