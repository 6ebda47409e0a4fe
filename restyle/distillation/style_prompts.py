"""What the teacher is told of a style file: its shared prompts, and each passage's question."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from restyle.distillation.prompts import Example, Prompt, one_line, other_styles, shots
from restyle.distillation.questions import Question
from restyle.distillation.templates import Template
from restyle.styles.guide import StyleGuide
from restyle.styles.terms import Terms
from restyle.text.styles import ORIGINAL
from restyle.text.view import OPAQUE, View

MOST_SHARED, _SHARED_CHARACTERS = 16, 8000  # the examples that every passage is shown
_MOST_SIMILAR, _LEAST_COSINE = 2, 0.3  # of the others
_MOST_TERMS = 20
_REMINDER = 4  # examples between two statements of the task
_BIASES = (1.5, 0.0, 3.5, math.inf)  # nats for copying a token; the last tells how likely a copy is
_IN_A_CHAT = ("Before", "After")
_GRAM = 4  # characters


class StylePrompts:
    def __init__(self, guide: StyleGuide) -> None:
        self._name, self._terms = one_line(guide.name), Terms(guide.terms, guide.keep, guide.language)
        terms = [f'"{old}"' + (f' (write "{new}")' if new else "") for old, new in guide.terms.items()]
        self._style = self._description = one_line(guide.description).rstrip(".")
        self._description += f". Never write: {', '.join(terms[:_MOST_TERMS])}" if terms else ""
        examples = [(_shown(before), _shown(after)) for before, after in guide.examples]
        # The first ones, so that a new correction leaves the shared prompt, and its cache, as it is.
        self._shared: list[Example] = []
        while (
            examples
            and len(self._shared) < MOST_SHARED
            and _size([*self._shared, examples[0]]) <= _SHARED_CHARACTERS
        ):
            self._shared.append(examples.pop(0))
        self._others = examples
        self._postings: dict[str, list[tuple[int, float]]] = {}
        for number, (before, _) in enumerate(examples):
            grams = _grams(before)
            for gram in grams:
                self._postings.setdefault(gram, []).append((number, 1 / math.sqrt(len(grams))))

    def served(self) -> Prompt:
        """One chat, since a large model needs no second try, and each request costs."""
        return Prompt(f"{self._name}: {self._description}", (ORIGINAL, self._name), tuple(self._shared))

    def local(self) -> list[Template]:
        """No one prompt suits every style. Plain text is bold, and a chat has other faults than it has."""
        labels = (ORIGINAL.capitalize(), self._name.capitalize())
        task = (
            f"Task: make it {self._name} ({self._description}). "
            "Fix every word that does not fit, and keep all of its meaning.\n"
        )
        # A small model forgets a task that is said only once.
        parts = (
            shots(self._shared[n : n + _REMINDER], labels) for n in range(0, len(self._shared), _REMINDER)
        )
        plain = Template(("".join(task + part for part in parts) or other_styles()) + task, labels)
        listed = self._shared and f"Here are examples of a style.\n\n{shots(self._shared, _IN_A_CHAT)}"
        request = (
            f"{listed or ''}The style: {self._description}.\n"
            "Rewrite the next text so that all of it is in that style. Keep its language, its facts and who "
            "says what, and add nothing. Reply with the rewrite alone.\n\n"
        )
        return [plain._replace(biases=_BIASES), Template(request, _IN_A_CHAT, is_chat=True)]

    def proofreading(self) -> Template:
        """A small model judges meaning better than style. It nearly always says Yes, but less surely."""
        request = (
            f"A text was rewritten in this style: {self._style}.\n"
            "Is the rewrite grammatical, and does it say the same as the original, with no fact lost, "
            "changed or added? Answer Yes or No.\n\n"
        )
        return Template(request, ("Original", "Rewrite"), is_chat=True, reply="No")

    def question(self, sentence: str, context: str) -> Question:
        avoid = (sentence[use.start : use.end] for use in self._terms.found(sentence) if not use.replacement)
        return Question(sentence, context, tuple(dict.fromkeys(avoid)), self._similar(sentence))

    def _similar(self, sentence: str) -> tuple[Example, ...]:
        """The nearest last, where it counts most. Of two as near, the later was the correction."""
        grams, cosines = _grams(sentence), defaultdict[int, float](float)
        for gram in grams:
            for number, weight in self._postings.get(gram, ()):
                cosines[number] += weight / math.sqrt(len(grams))
        near = sorted((round(cosine, 6), n) for n, cosine in cosines.items() if cosine >= _LEAST_COSINE)
        return tuple(self._others[number] for _, number in near[-_MOST_SIMILAR:])


def _shown(text: str) -> str:
    """As a passage is shown: with no markup, and a numbered placeholder for what is hidden."""
    numbers = count(1)
    return one_line(re.sub(re.escape(OPAQUE), lambda _: f"X{next(numbers)}", View.of(text).text))


def _size(examples: Sequence[Example]) -> int:
    return sum(len(before) + len(after) for before, after in examples)


def _grams(text: str) -> set[str]:
    padded = f" {text.casefold()} "
    return {padded[start : start + _GRAM] for start in range(len(padded) - _GRAM + 1)}
