"""What the teacher is told of a style file: its shared prompts, and each passage's question."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import count

from restyle.distillation.prompts import Example, Form, Prompt, other_styles
from restyle.distillation.questions import Question
from restyle.styles.guide import StyleGuide
from restyle.styles.terms import Terms
from restyle.text.styles import ORIGINAL
from restyle.text.view import OPAQUE, View

_MOST_SHARED, _SHARED_CHARACTERS = 16, 8000  # the examples that every passage is shown
_MOST_SIMILAR, _LEAST_COSINE = 2, 0.3  # of the others
_MOST_TERMS = 20
_GRAM = 4  # characters


class StylePrompts:
    def __init__(self, guide: StyleGuide) -> None:
        self._guide, self._terms = guide, Terms(guide.terms, guide.keep, guide.language)
        examples = [(_shown(before), _shown(after)) for before, after in guide.examples]
        # The first ones, so that a new correction leaves the shared prompt, and its cache, as it is.
        self._shared: list[Example] = []
        while (
            examples
            and len(self._shared) < _MOST_SHARED
            and _size([*self._shared, examples[0]]) <= _SHARED_CHARACTERS
        ):
            self._shared.append(examples.pop(0))
        self._others = examples
        self._postings: dict[str, list[tuple[int, float]]] = {}
        for number, (before, _) in enumerate(examples):
            grams = _grams(before)
            for gram in grams:
                self._postings.setdefault(gram, []).append((number, 1 / math.sqrt(len(grams))))

    def prompt(self, form: Form) -> Prompt:
        guide, shared = self._guide, tuple(self._shared)
        terms = [f'"{old}"' + (f' (write "{new}")' if new else "") for old, new in guide.terms.items()]
        description = " ".join(guide.description.split()).rstrip(".")
        description += f". Never write: {', '.join(terms[:_MOST_TERMS])}" if terms else ""
        name = " ".join(guide.name.split())
        if form != "plain":
            return Prompt(description, (ORIGINAL, name), shared if form == "listed" else (), form=form)
        return Prompt(
            f"{name}: {description}", (ORIGINAL, name), shared, (), "" if shared else other_styles()
        )

    def question(self, sentence: str, context: str) -> Question:
        avoid = (sentence[use.start : use.end] for use in self._terms.found(sentence) if not use.replacement)
        return Question(sentence, context, tuple(dict.fromkeys(avoid)), self._similar(sentence))

    def _similar(self, sentence: str) -> tuple[Example, ...]:
        """The nearest last, where it counts most. Of two as near, the later was the correction."""
        grams, cosines = _grams(sentence), Counter[int]()
        for gram in grams:
            for number, weight in self._postings.get(gram, ()):
                cosines[number] += weight / math.sqrt(len(grams))
        near = sorted((round(cosine, 6), n) for n, cosine in cosines.items() if cosine >= _LEAST_COSINE)
        return tuple(self._others[number] for _, number in near[-_MOST_SIMILAR:])


def _shown(text: str) -> str:
    """As a passage is shown: with no markup, and a numbered placeholder for what is hidden."""
    numbers = count(1)
    return " ".join(re.sub(re.escape(OPAQUE), lambda _: f"X{next(numbers)}", View.of(text).text).split())


def _size(examples: Sequence[Example]) -> int:
    return sum(len(before) + len(after) for before, after in examples)


def _grams(text: str) -> set[str]:
    padded = f" {text.casefold()} "
    return {padded[start : start + _GRAM] for start in range(len(padded) - _GRAM + 1)}
