"""The model card. It names no file, path or endpoint of its owner's."""

import shlex
from importlib.metadata import version
from pathlib import Path

import yaml
from jinja2 import Environment, StrictUndefined

from restyle.corpora.word_rows import ENOUGH_ROWS
from restyle.files.markdown import escaped_for_markdown
from restyle.limits import FEWEST_USES
from restyle.rewriting.folder import PROFILES, STYLE, WEIGHTS, Manifest
from restyle.runtime.hub import is_cached, licence_of, pinned
from restyle.sharing.credits import CREDITS
from restyle.sharing.origin import Origin
from restyle.text.languages import ENGLISH, OTHER, described

CARD = "README.md"

_MEASURES = {
    "acceptable": "Acceptable to a reader, as estimated",
    "usable": "Usable: all three below",
    "style": "In the target style",
    "meaning": "Keeps what it should",
    "fluency": "Fluent",
    "joint": "Joint score",
}


def model_card(
    manifest: Manifest,
    origin: Origin | None,
    language: str,
    *,
    is_causal: bool = False,
    is_gguf: bool = False,
    lower_case: bool = False,
    was_refused: bool = False,
) -> str:
    """`language` is a code. A recast `is_causal` unless it is of format 2."""
    environment = Environment(
        undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    environment.filters |= {
        "text": _as_text,
        "python": repr,
        "shell": lambda name: shlex.quote(_one_line(name)),
    }
    pretrained = [(part, *_described(name)) for part, name in origin.pretrained()] if origin else []
    metadata: dict[str, object] = {"tags": ["restyle", "style-transfer"]}
    if language != OTHER.code:
        metadata["language"] = language
    if manifest.method == "recast":
        metadata["library_name"] = "gguf" if is_gguf else "transformers"
        if bases := [name for part, name, _ in pretrained if part == "Base" and name]:
            metadata["base_model"] = bases
    scores = (origin and origin.scores) or {}
    return environment.from_string(Path(__file__).with_name("card.md.j2").read_text("utf-8")).render(
        metadata=yaml.safe_dump(metadata),
        model=manifest,
        origin=origin,
        language=described(language),
        is_english=language == ENGLISH.code,
        credits=CREDITS,
        is_causal=is_causal,
        is_gguf=is_gguf,
        lower_case=lower_case,
        was_refused=was_refused,
        has_style=STYLE in manifest.files,
        has_profiles=f"{WEIGHTS}/{PROFILES}" in manifest.files,
        fewest=FEWEST_USES,
        fewest_rows=ENOUGH_ROWS,
        pretrained=pretrained,
        scores={label: scores[key] for key, label in _MEASURES.items() if scores.get(key) is not None},
        version=version("restyle"),
    )


def _described(name: str) -> tuple[str | None, str | None]:
    """Its name on the hub, unless it may be a local path; and its licence, if we know it."""
    is_public = licence_of(name) or is_cached(name)
    return (pinned(name)[0], licence_of(name)) if is_public else (None, None)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _as_text(text: str) -> str:
    return escaped_for_markdown(_one_line(text))
