"""What a teacher is shown. A plain text to complete works better than a small model's chat template."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from restyle.errors import RestyleError
from restyle.teaching.settings import TeacherConfig
from restyle.text.styles import style_among

MOST_EXAMPLES = 12
_SAMPLES = 6

Example = tuple[str, str]


class Prompt(NamedTuple):
    opening: str  # the same for every sentence
    answer: str  # what stands between a sentence and its rewrite

    def after_opening(self, sentence: str) -> str:
        return f" {_line(sentence)}\n{self.answer}"


class Family(NamedTuple):
    """General examples of two opposite styles, in `examples.toml`."""

    names: Sequence[Sequence[str]]
    descriptions: Sequence[str]
    pairs: Sequence[Sequence[str]]

    def toward(self, side: int) -> "Family":
        """The same, with that side second."""
        step = 1 if side else -1
        return Family(self.names[::step], self.descriptions[::step], [own[::step] for own in self.pairs])


def with_style_names(config: TeacherConfig, styles: Sequence[str]) -> TeacherConfig:
    """The settings with each style spelt as the corpus spells it."""

    def named(texts: dict[str, str], where: str) -> dict[str, str]:
        if unknown := [name for name in texts if style_among(name, styles) is None]:
            known = ", ".join(map(repr, styles))
            raise RestyleError(f"{where}: the data has no style {unknown[0]!r}; it has {known}")
        return {str(style_among(name, styles)): text for name, text in texts.items()}

    describe = named(config.describe, "--describe, or teacher.describe")
    examples = [named(example, "teacher.examples") for example in config.examples]
    return config.model_copy(update={"describe": describe, "examples": examples})


def family_of(config: TeacherConfig, style: str, target: str) -> Family | None:
    """By the two styles' names or, for labels such as 0 and 1, the first words of their descriptions."""

    def is_called(own: str, names: Sequence[str]) -> bool:
        return (
            own.casefold() in names or re.split(r"[^\w-]", config.describe.get(own, ""))[0].lower() in names
        )

    turned = (family.toward(side) for family in _families() for side in (0, 1))
    return next((f for f in turned if is_called(style, f.names[0]) and is_called(target, f.names[1])), None)


def prompt_for(
    config: TeacherConfig, style: str, target: str, pairs: Sequence[Example], samples: Sequence[str]
) -> Prompt:
    """From the user's examples, then their `pairs`, then general ones. `samples` have the target style."""
    family = family_of(config, style, target)
    given = [(own[style], own[target]) for own in config.examples if style in own and target in own]
    examples = [*given, *pairs, *(family.pairs if family else ())][: max(MOST_EXAMPLES, len(given))]
    names = (family.names[0][0], family.names[1][0]) if family else (_line(style), _line(target))
    description = family.descriptions[1] if family else names[1]
    if target in config.describe:
        description = f"{description}{'.' if family else ':'} {_line(config.describe[target]).rstrip('.')}"
    # The user's own come last, where they count most.
    opening = _lesson(description, names, examples[::-1] if given or pairs else examples)
    if not examples:  # other styles show what the task is, and real sentences show this one
        others = "".join(
            _lesson(f.descriptions[1], [n[0] for n in f.names], f.pairs[:2]) for f in _families()
        )
        listed = "".join(f"- {_line(sample)}\n" for sample in samples[:_SAMPLES])
        opening = f"{others}These sentences are {names[1]}:\n{listed}\n{opening}"
    return Prompt(f"{opening}{names[0].capitalize()}:", f"{names[1].capitalize()}:")


def _lesson(description: str, names: Sequence[str], examples: Iterable[Sequence[str]]) -> str:
    before, after = map(str.capitalize, names)
    shown = "".join(f"{before}: {_line(old)}\n{after}: {_line(new)}\n\n" for old, new in examples)
    return f"Rewrite each sentence so that it is {description}. Keep the rest of its words.\n\n{shown}"


def _line(text: str) -> str:
    """A line break would let a text pass for a part of the prompt."""
    return " ".join(text.split())


@cache
def _families() -> list[Family]:
    listed = tomllib.loads(Path(__file__).with_name("examples.toml").read_text(encoding="utf-8"))
    return [Family(**family) for family in listed["family"]]
