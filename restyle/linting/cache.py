"""Rewrites that were made before, by their text and all that decided them."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from platformdirs import user_cache_path

from restyle.artifacts.layout import PACKAGE
from restyle.errors import warn
from restyle.results import Rewrite


class RewriteCache:
    """One that cannot be used only costs time, so it warns and stays empty."""

    def __init__(self, identity: object, *, enabled: bool = True) -> None:
        self._path = user_cache_path("restyle") / "rewrites.sqlite" if enabled else None
        self._salt = json.dumps([identity, _code_digest() if enabled else ""])

    def known(self, texts: Iterable[str]) -> dict[str, Rewrite]:
        rows = []
        with self._store() as store:
            query = "SELECT rewrite FROM rewrites WHERE key = ?"
            rows = [row for text in texts for row in store.execute(query, [self._key(text)])]
        rewrites = (Rewrite.from_dict(json.loads(row[0])) for row in rows)
        return {rewrite.source: rewrite for rewrite in rewrites}

    def save(self, rewrites: Iterable[Rewrite]) -> None:
        """Without the evidence, which quotes training text."""
        with self._store() as store:
            for rewrite in rewrites:
                edits = tuple(replace(edit, evidence=()) for edit in rewrite.edits)
                fields = json.dumps(replace(rewrite, edits=edits, steps=()).to_dict())
                store.execute("REPLACE INTO rewrites VALUES (?, ?)", [self._key(rewrite.source), fields])

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(json.dumps([self._salt, text]).encode()).digest()

    @contextmanager
    def _store(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(self._connect()) as store, store:
                yield store
        except sqlite3.Error as error:
            self._give_up(error)

    def _connect(self) -> sqlite3.Connection:
        try:
            if self._path:
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            store = sqlite3.connect(self._path or ":memory:", timeout=60)
            store.execute("CREATE TABLE IF NOT EXISTS rewrites (key PRIMARY KEY, rewrite)")
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)
            return self._connect()
        return store

    def _give_up(self, error: Exception) -> None:
        warn(f"the cache {self._path} cannot be used ({error}), so every text is checked again")
        self._path = None


def _code_digest() -> str:
    """An upgrade may change any rewrite, and need not change the version."""
    digest = hashlib.sha256()
    walk = os.walk(PACKAGE, followlinks=True)  # in a checkout, `models` is a link
    for path in sorted(
        Path(folder, name) for folder, _, names in walk for name in names if name.endswith(".py")
    ):
        digest.update(path.read_bytes())
    return digest.hexdigest()
