"""Whether a release is as it was written."""

from pathlib import Path

from restyle.artifacts.disk import sha256
from restyle.errors import RestyleError, describe_os_error
from restyle.releases.records import RECORD, SEEN, Release
from restyle.rewriting.folder import read_manifest, verify


def damage_of(folder: Path) -> str | None:
    """What is wrong with the release in this folder. Every file is read."""
    try:
        if not folder.is_dir():
            return f"{folder} is missing"
        verify(folder, manifest := read_manifest(folder))
        release = Release.read(folder / RECORD)
        if release.model != manifest.checksum:
            return f"{folder} is damaged: it holds another model than the one that was released"
        if release.seen is None:  # a record from before that checksum
            from restyle.releases.seen import count_seen

            count_seen(folder / SEEN)
        elif sha256(folder / SEEN) != release.seen:
            return f"{folder / SEEN} is damaged: it does not match its checksum"
    except RestyleError as error:
        return str(error)
    except OSError as error:
        return f"{folder} is damaged: {describe_os_error(error)}"
    return None
