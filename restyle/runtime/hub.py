"""Pretrained models: a local folder, or a name on the Hugging Face hub, which may end with `@REVISION`."""

import json
import sys
import tomllib
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from restyle.errors import RestyleError

LOADED: set[str] = set()  # by this process, for the record of what made a result

_FEWEST_TOKENS = 10  # besides its special ones; without its files, transformers makes a tokenizer with none


def from_pretrained(kind: Any, name: str, *, new_head: bool = False, **options: Any) -> Any:
    """`kind.from_pretrained` for a class of transformers. What is in the cache needs no network.

    With `new_head`, the caller trains what lies on top of the base model, so the checkpoint may lack that.
    """
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    LOADED.add(name)
    if not kind.__name__.startswith("AutoModel"):
        return _fetch(kind, name, options, is_model=False)
    options.setdefault("dtype", "float32")  # by default, it is whatever the checkpoint was saved in
    options |= {"output_loading_info": True, "ignore_mismatched_sizes": new_head}
    model, report = _fetch(kind, name, options, is_model=True)
    random = {*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])}
    if new_head:
        random = {key for key in random if key.startswith(f"{model.base_model_prefix}.")}
    if new_head or model is model.base_model:  # only a head reads the pooler
        random = {key for key in random if "pooler" not in key.split(".")}
    if random:
        raise RestyleError(
            f"cannot load the pretrained model {name}: it lacks {len(random)} of the weights "
            f"of a {type(model).__name__}, such as {min(random)}"
        )
    return model


def pinned(name: str) -> tuple[str, str | None]:
    """The repository, and its revision: the one named, or else ours if we have one."""
    repository, _, revision = name.partition("@")
    return repository, revision or _known().get(repository, {}).get("revision")


def is_cached(name: str) -> bool:
    """Whether all of its weights have come from the hub."""
    return is_hub_name(name) and _folder_in_cache(name) is not None


def revision_of(name: str) -> str | None:
    """What changes with the model behind a name. Of one on the hub, the config must have been loaded."""
    if Path(name).is_dir():
        files = {path.name: path.stat() for path in sorted(Path(name).iterdir()) if path.is_file()}
        return " ".join(f"{file}:{stat.st_size}:{stat.st_mtime_ns}" for file, stat in files.items())
    config = _file_in_cache(name, "config.json")
    return config.parent.name if config else None


def is_hub_name(name: str) -> bool:
    from huggingface_hub.utils import validate_repo_id

    try:
        validate_repo_id(pinned(name)[0])
    except ValueError:
        return False
    return True


def licence_of(name: str) -> str | None:
    return _known().get(pinned(name)[0], {}).get("licence")


def knows_only_english(name: str) -> bool:
    """False for a model that we do not know."""
    known = _known().get(pinned(name)[0])
    return known is not None and not known.get("multilingual")


def languages_of(name: str) -> list[str]:
    """The languages that its card lists, as it writes them. Empty if the card is not on this machine."""
    from huggingface_hub.repocard import metadata_load
    from yaml import YAMLError

    if known := _known().get(pinned(name)[0]):
        return known.get("languages", [] if known.get("multilingual") else ["en"])
    card: Path | None = Path(name, "README.md")
    if is_hub_name(name) and not Path(name).is_dir():
        card = _file_in_cache(name, "README.md")
    try:
        metadata = metadata_load(card) if card else None
    except (OSError, ValueError, YAMLError):
        return []
    listed = (metadata or {}).get("language") or []
    # YAML reads Norwegian's `no` as false.
    return [str(code or "no") for code in (listed if isinstance(listed, list) else [listed])]


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__


@cache
def _known() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("pretrained.toml").read_text(encoding="utf-8"))


def _folder_in_cache(name: str) -> Path | None:
    """Once all its weights are there. It is the whole repository's, since a snapshot holds only links."""
    if weights := _file_in_cache(name, "model.safetensors"):
        return weights.parents[2]
    if not (index := _file_in_cache(name, "model.safetensors.index.json")):
        return None
    # The index comes before its shards. One that cannot be read is damaged, which loading will say.
    with suppress(ValueError, LookupError, TypeError):
        shards = set(json.loads(index.read_bytes())["weight_map"].values())
        if not all(_file_in_cache(name, shard) for shard in shards):
            return None
    return index.parents[2]


def _file_in_cache(name: str, file: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    repository, revision = pinned(name)
    path = try_to_load_from_cache(repository, file, revision=revision)
    return Path(path) if isinstance(path, str) else None


def _fetch(kind: Any, name: str, options: dict[str, Any], *, is_model: bool) -> Any:
    if Path(name).is_dir():
        return _load(kind, name, name, options)
    repository, revision = pinned(name)
    options |= {"revision": revision} | ({"use_safetensors": True} if is_model else {})
    try:
        return _load(kind, name, repository, options | {"local_files_only": True})
    except RestyleError:
        if is_model:
            print(f"downloading {name}", file=sys.stderr, flush=True)
    try:
        with _showing_downloads():
            return _load(kind, name, repository, options)
    except RestyleError as error:
        advice = (
            f"Its copy in the cache may be damaged: delete {_folder_in_cache(name)} to download it again."
            if is_cached(name)
            else "Check the name and the network, or put the path of a local copy in params.yaml."
        )
        raise RestyleError(f"{str(error).rstrip('.')}. {advice}") from error


@contextmanager
def _showing_downloads() -> Iterator[None]:
    """The hub's bars are switched off with transformers' own."""
    from huggingface_hub.utils import disable_progress_bars, enable_progress_bars

    with warnings.catch_warnings(action="ignore"):  # that HF_HUB_DISABLE_PROGRESS_BARS overrules this
        enable_progress_bars()
    try:
        yield
    finally:
        with warnings.catch_warnings(action="ignore"):
            disable_progress_bars()


def _load(kind: Any, name: str, place: str, options: dict[str, Any]) -> Any:
    try:
        loaded = kind.from_pretrained(place, trust_remote_code=False, **options)
    except Exception as error:  # each reader of a file has its own, and that of tokenizers is `Exception`
        raise RestyleError(f"cannot load the pretrained model {name}: {first_line(error)}") from error
    if "Tokenizer" in kind.__name__:
        if loaded.vocab_size < len(loaded.all_special_ids) + _FEWEST_TOKENS:
            raise RestyleError(f"cannot load the pretrained model {name}: it has no tokenizer's files")
        # It would save how it was fetched, and a stage's output must not depend on what was in the cache.
        for key in ("local_files_only", "is_local"):
            loaded.init_kwargs.pop(key, None)
    return loaded
