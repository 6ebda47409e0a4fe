"""A copy of a model folder that holds no training sentence."""

import shutil
from pathlib import Path

from restyle.errors import RestyleError
from restyle.methods import loading_of
from restyle.methods.recast.core.files import NETWORK
from restyle.rewriting.folder import WEIGHTS, Manifest, read_manifest, seal, verify
from restyle.sharing.card import CARD, model_card
from restyle.sharing.origin import Origin
from restyle.storage.disk import atomic, read_json, write_json
from restyle.workspace import layout

# bart-base's own forbid repeating three words, and stop at twenty tokens.
_GENERATION = {"max_new_tokens": 128, "no_repeat_ngram_size": 0}


def check_export(model: Path, output: Path) -> Manifest:
    manifest = read_manifest(model)
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise RestyleError(f"{output} is there already: give a new or empty folder")
    for method in _methods(model, manifest).values():
        if not hasattr(loading_of(method), "remove_sentences"):
            raise RestyleError(
                f"{method} reads sentences of your data when it rewrites, so it cannot be shared without "
                "them. Export recast, graft or pto instead."
            )
    return manifest


def export_model(model: Path, output: Path, origin: Origin | None) -> None:
    manifest = check_export(model, output)
    verify(model, manifest)
    with atomic(output.resolve()) as draft:
        for name in manifest.files:  # so that a release's records stay behind
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(model / name, draft / name)
        for place, method in _methods(model, manifest).items():
            loading_of(method).remove_sentences(draft / place)
        if manifest.method == "recast":
            _offer_to_transformers(draft)
        seal(draft, manifest)
        # Outside the manifest, so that its owner may edit it.
        (draft / CARD).write_text(model_card(manifest, origin), encoding="utf-8")


def _methods(model: Path, manifest: Manifest) -> dict[Path, str]:
    """By the place of their files. A cascade has several."""
    if not (members := model / WEIGHTS / layout.MEMBERS).exists():
        return {Path(WEIGHTS): manifest.method}
    return {Path(WEIGHTS, name): member["method"] for name, member in read_json(members).items()}


def _offer_to_transformers(folder: Path) -> None:
    """It looks for a network at the top of a folder."""
    if (network := folder / WEIGHTS / NETWORK).exists():
        for path in network.iterdir():
            path.rename(folder / path.name)
        network.rmdir()
    settings = folder / "generation_config.json"
    write_json(settings, read_json(settings) | _GENERATION)
