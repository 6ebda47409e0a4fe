"""Where a model folder is: on this machine, or on the Hugging Face hub. Imports no torch."""

import os
import re
from pathlib import Path

from restyle.errors import RestyleError
from restyle.rewriting.folder import MANIFEST, read_manifest
from restyle.runtime.hub import first_line, pinned

_ON_THE_HUB = re.compile(r"hf://?(.*?)/?", re.DOTALL)  # a `Path` drops the second slash


def locate(path: str | os.PathLike[str]) -> Path:
    """`hf://owner/name`, which may end with `@REVISION`, is downloaded to the hub's cache."""
    if not (found := _ON_THE_HUB.fullmatch(os.fspath(path))):
        return Path(path).expanduser()
    repository, revision = pinned(found[1])
    folder = _download(repository, MANIFEST, revision).parent
    for name in read_manifest(folder).files:
        _download(repository, name, folder.name)  # which is the commit, so all files are of one
    return folder


def _download(repository: str, name: str, revision: str | None) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repository, name, revision=revision))
    except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
        raise RestyleError(
            f"cannot get {name} of hf://{repository} ({first_line(error)}). "
            "Check the name and the network. A private model needs HF_TOKEN."
        ) from error
