"""The benchmarks' files: from the folder in RESTYLE_DATA, or else from pinned, checksummed downloads."""

import hashlib
import os
import sys
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from restyle.artifacts.disk import sha256
from restyle.errors import RestyleError

_HOST = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 30
_PASSING_FAULTS = (429, 500, 502, 503, 504)


class Pin(NamedTuple):
    address: str  # repository, commit and path
    checksum: str

    def matches(self, path: Path) -> bool:
        kind, _, expected = self.checksum.partition(":")
        return expected == (_git_blob_hash(path) if kind == "blob" else sha256(path))


@cache
def pins() -> dict[str, Pin]:
    commits = tomllib.loads(Path(__file__).with_name("pins.toml").read_text(encoding="utf-8"))
    return {
        name: Pin(f"{commit}/{path}", checksum)
        for commit, files in commits.items()
        for name, (path, checksum) in files.items()
    }


def local_folder() -> Path | None:
    folder = os.environ.get("RESTYLE_DATA")
    return Path(folder).expanduser() if folder else None


def is_local(name: str) -> bool:
    """Whether RESTYLE_DATA is set and has this file."""
    return bool((folder := local_folder()) and (folder / name).exists())


def fetch(name: str) -> Path:
    """The path of a file such as `yelp/sentiment.dev.0`."""
    if (folder := local_folder()) is None:
        return _download(name, pins()[name])
    if not (folder / name).is_file():
        raise RestyleError(
            f"RESTYLE_DATA is set, but {(folder / name).absolute()} does not exist. "
            "Put the file there, or unset RESTYLE_DATA to download it."
        )
    return folder / name


def _download(name: str, pin: Pin) -> Path:
    import pooch
    import requests
    from requests.adapters import HTTPAdapter, Retry

    url = f"{os.environ.get('RESTYLE_MIRROR', _HOST).rstrip('/')}/{pin.address}"
    path = Path(pooch.os_cache("restyle")) / name
    if path.is_file() and pin.matches(path):
        return path
    path.unlink(missing_ok=True)

    retries = Retry(5, connect=0, status_forcelist=_PASSING_FAULTS, backoff_factor=1, raise_on_status=False)

    # pooch knows no git hashes, so both kinds are checked here, before it moves the file into the cache.
    def download_and_check(url: str, draft: str, owner: Any) -> None:
        with requests.Session() as session:
            session.mount(url, HTTPAdapter(max_retries=retries))
            response = session.get(url, timeout=_TIMEOUT_SECONDS)
        response.raise_for_status()
        Path(draft).write_bytes(response.content)
        if not pin.matches(Path(draft)):
            raise RestyleError(f"{url} does not have the pinned checksum, so it was not kept. Try again.")

    print(f"downloading {name}", file=sys.stderr, flush=True)
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(url, None, path.name, path.parent, downloader=download_and_check)
    except requests.RequestException as error:
        cause = "the host is unreachable" if error.response is None else f"HTTP {error.response.status_code}"
        raise RestyleError(
            f"cannot download {url}: {cause}. "
            f"Check the network, or set RESTYLE_DATA to a folder that has {name}."
        ) from error
    return path


def _git_blob_hash(path: Path) -> str:
    data = path.read_bytes()
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()
