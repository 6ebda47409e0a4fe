"""A copy of a model folder that holds no training sentence."""

import shutil
from pathlib import Path

from restyle.checker.reading import forget_rare_phrases
from restyle.errors import RestyleError
from restyle.limits import FEWEST_USES
from restyle.methods import loading_of
from restyle.methods.recast.core.files import NETWORK, SETTINGS
from restyle.rewriting.folder import CHECKER, WEIGHTS, Manifest, read_lexicon, read_manifest, seal, verify
from restyle.sharing.card import CARD, model_card
from restyle.sharing.origin import Origin
from restyle.storage.disk import atomic, read_json, write_json

# bart-base's own forbid repeating three words, and stop at twenty tokens.
_GENERATION = {"max_new_tokens": 128, "no_repeat_ngram_size": 0}


def check_export(model: Path, output: Path) -> Manifest:
    manifest = read_manifest(model)
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise RestyleError(f"{output} is there already: give a new or empty folder")
    if not hasattr(loading_of(manifest.method), "remove_sentences"):
        raise RestyleError(
            f"{manifest.method} may read sentences of your data when it rewrites, so it cannot be shared "
            "without them. Export recast, graft, pto or a checkpoint instead."
        )
    return manifest


def export_model(model: Path, manifest: Manifest, output: Path, origin: Origin | None) -> None:
    """`manifest` is what `check_export` gave."""
    verify(model, manifest)
    with atomic(output.resolve()) as draft:
        for name in manifest.files:  # so that a release's records stay behind
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(model / name, draft / name)
        loading_of(manifest.method).remove_sentences(draft / WEIGHTS)
        for checker in list(draft.rglob(CHECKER)):  # a method may have its own copy
            forget_rare_phrases(checker, FEWEST_USES)
        if is_recast := manifest.method == "recast":
            _offer_to_transformers(draft)
        is_lower_case = is_recast and not read_json(draft / WEIGHTS / SETTINGS)["script"]["cased"]
        seal(draft, manifest)
        card = model_card(manifest, origin, read_lexicon(model).language.code, lower_case=is_lower_case)
        # Outside the manifest, so that its owner may edit it.
        (draft / CARD).write_text(card, encoding="utf-8")


def _offer_to_transformers(folder: Path) -> None:
    """It looks for a network at the top of a folder."""
    if (network := folder / WEIGHTS / NETWORK).exists():
        for path in network.iterdir():
            path.rename(folder / path.name)
        network.rmdir()
    settings = folder / "generation_config.json"
    write_json(settings, read_json(settings) | _GENERATION)
