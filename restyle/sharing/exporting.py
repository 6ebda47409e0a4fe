"""A copy of a model folder that holds no training sentence, and no private word."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from restyle.artifacts.disk import read_json, write_json
from restyle.artifacts.tensors import read_tensors, write_tensors
from restyle.errors import RestyleError
from restyle.limits import FEWEST_USES
from restyle.method import method_named
from restyle.models.recast.files import NETWORK, SETTINGS
from restyle.models.recast.model import MOST_TOKENS
from restyle.nn.redaction import Redaction, WordFilter
from restyle.quality.encoder import CASE_MARKS, PHRASES, TENSORS, WORDS, read_phrases, save_phrases
from restyle.rewriting.folder import (
    CHECKER,
    STYLE,
    WEIGHTS,
    WORD_ROWS,
    Manifest,
    WordRows,
    read_guide,
    read_lexicon,
    read_manifest,
    seal,
    verify,
    write_lexicon,
)
from restyle.sharing.card import CARD, model_card
from restyle.sharing.chat_templates import jinja_template, templates_of
from restyle.sharing.origin import Origin
from restyle.sharing.output import check_output, staging_folder

LONGEST_REPLY = 3 * MOST_TOKENS // 2  # tokens; transformers would stop at twenty, and Ollama never

_OF_BART = {"max_new_tokens": 128, "no_repeat_ngram_size": 0}  # its default forbids a repeated trigram
_ADDRESS = re.compile(r"\w@[\w-]+\.\w|://|\bwww\.")
_PATH_SETTING = re.compile(r"_?name_or_path|\w+_file")


def check_export(model: Path, output: Path) -> Manifest:
    manifest = read_manifest(model)
    check_output(output)
    if not method_named(manifest.method).can_export:
        raise RestyleError(
            f"{manifest.method} may read sentences of your data when it rewrites, so it cannot be shared "
            "without them. Export recast, graft, pto or a checkpoint instead."
        )
    if style := next(filter(_ADDRESS.search, manifest.styles), None):
        raise RestyleError(
            f"the style {style!r} is named by an address, which an export must not hold. "
            "Give it another name with data.label_as, and train again."
        )
    verify(model, manifest)
    return manifest


def export_model(
    model: Path,
    manifest: Manifest,
    output: Path,
    origin: Origin | None,
    is_shareable: WordFilter,
    *,
    was_refused: bool,
) -> None:
    """`manifest` is what `check_export` gave."""
    lexicon, templates = read_lexicon(model), templates_of(model, manifest)
    with staging_folder(output) as draft:
        for name in manifest.files:  # so that a release's records stay behind
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(model / name, draft / name)
        write_json(draft / WORD_ROWS, WordRows({}, [], is_export=True)._asdict())
        write_lexicon(draft, lexicon.only(is_shareable))
        if guide := read_guide(draft):  # its examples are the user's sentences
            write_json(draft / STYLE, guide.model_dump(mode="json") | {"examples": []})
        method_named(manifest.method).export(draft / WEIGHTS, is_shareable)
        for checker in list(draft.rglob(CHECKER)):  # a method may have its own copy
            _redact_checker(checker, is_shareable)
        for config in list(draft.rglob("*config.json")):
            write_json(config, _without_paths(read_json(config)))
        if manifest.method == "recast":
            _offer_to_transformers(draft, templates)
        seal(draft, manifest)
        card = model_card(
            manifest,
            origin,
            lexicon.language.code,
            is_causal=bool(templates),
            lower_case=is_lower_case(model, manifest),
            was_refused=was_refused,
        )
        # Outside the manifest, so that its owner may edit it.
        (draft / CARD).write_text(card, encoding="utf-8")


def is_lower_case(model: Path, manifest: Manifest) -> bool:
    """Whether it is a recast of format 2 that learnt from text without capitals."""
    script = manifest.method == "recast" and read_json(model / WEIGHTS / SETTINGS).get("script")
    return bool(script and not script["cased"])


def _without_paths(settings: object) -> object:
    """transformers notes where it loaded a network, its parts and its tokenizer from."""
    if not isinstance(settings, dict):
        return settings
    return {key: _without_paths(value) for key, value in settings.items() if not _PATH_SETTING.fullmatch(key)}


def _offer_to_transformers(folder: Path, templates: Mapping[str, str]) -> None:
    """It looks for a network at the top of a folder."""
    if (network := folder / WEIGHTS / NETWORK).exists():
        for path in network.iterdir():
            path.rename(folder / path.name)
        network.rmdir()
    if templates:
        (folder / "chat_template.jinja").write_text(jinja_template(templates, strict=True), encoding="utf-8")
    settings = folder / "generation_config.json"
    write_json(settings, read_json(settings) | ({"max_new_tokens": LONGEST_REPLY} if templates else _OF_BART))


def _redact_checker(folder: Path, is_shareable: WordFilter) -> None:
    """Take out its data's private words, and the runs that would give back its sentences."""
    redaction = Redaction(read_json(folder / WORDS), lambda word: word in CASE_MARKS or is_shareable(word))
    write_json(folder / WORDS, redaction.words)
    tensors = read_tensors(folder / TENSORS)
    tensors |= {name: redaction.of_rows(tensors[name]) for name in ("embedding.weight", "leans")}
    write_tensors(folder / TENSORS, tensors)
    size = len(redaction.words)
    for path in list(folder.glob(PHRASES.format("*"))):
        phrases = read_phrases(path).without_rare(FEWEST_USES, size)
        save_phrases(path, phrases.without_pairs(redaction.marks, redaction.spelt, size))
