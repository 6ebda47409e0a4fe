"""Pretrained models, by their name on the Hugging Face hub or from a local folder."""

from pathlib import Path
from typing import Any

from restyle.errors import RestyleError
from restyle.storage.disk import read_json

_FILES = ["config.json", "tokenizer*.json", "vocab.*", "merges.txt", "spiece.model", "model*.safetensors*"]


def from_pretrained(kind: Any, name: str, **options: Any) -> Any:
    """`kind.from_pretrained(name)` for a transformers class. A model in the cache needs no network."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return kind.from_pretrained(_folder(name), **options)
    except (OSError, ValueError) as error:
        raise RestyleError(f"cannot load the pretrained model {name}: {_first_line(error)}") from error


def _folder(name: str) -> str:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import LocalEntryNotFoundError

    if Path(name).is_dir():
        return name
    try:
        cached = snapshot_download(name, allow_patterns=_FILES, local_files_only=True)
        if _has_weights(Path(cached)):
            return cached
    except (LocalEntryNotFoundError, ValueError):
        pass
    try:
        return snapshot_download(name, allow_patterns=_FILES)
    except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
        raise RestyleError(
            f"cannot get the pretrained model {name} from the model hub ({_first_line(error)}). "
            "Check the network, or put the path of a local copy in params.yaml."
        ) from error


def _has_weights(folder: Path) -> bool:
    """A large model's are in several files, which an index lists."""
    index = folder / "model.safetensors.index.json"
    files = read_json(index)["weight_map"].values() if index.exists() else ["model.safetensors"]
    return all((folder / name).exists() for name in set(files))


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200]
