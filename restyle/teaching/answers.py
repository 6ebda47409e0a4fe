"""A teacher's answers, kept by model, prompt and sentence, so that nothing is asked twice."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from restyle.errors import RestyleError
from restyle.runtime.progress import track
from restyle.teaching.prompts import Prompt
from restyle.teaching.protocol import Answer, Teacher

_TABLES = """
CREATE TABLE IF NOT EXISTS answers (asker, sentence, text, ended, doubt, PRIMARY KEY (asker, sentence));
CREATE TABLE IF NOT EXISTS costs (asker, sentence, seconds, PRIMARY KEY (asker, sentence));
"""
_KNOWN = """
SELECT sentence, text, ended, doubt, seconds FROM answers LEFT JOIN costs USING (asker, sentence)
WHERE asker = ? AND sentence = ?
"""

Answers = dict[Prompt, dict[str, Answer]]


class Remembering:
    """A teacher that first looks in a file."""

    def __init__(self, teacher: Teacher, path: Path) -> None:
        self._teacher, self._path = teacher, path
        self.identity, self.estimate = teacher.identity, teacher.estimate

    def known(self, prompt: Prompt, sentences: Sequence[str]) -> dict[str, Answer]:
        asker = self._asker(prompt)
        with self._store() as store:
            return {row[0]: Answer(*row) for own in sentences for row in store.execute(_KNOWN, [asker, own])}

    def answers(self, prompt: Prompt, sentences: Sequence[str]) -> Iterator[list[Answer]]:
        asker, known = self._asker(prompt), self.known(prompt, sentences)
        yield list(known.values())
        if rest := sorted(set(sentences) - known.keys()):
            for batch in self._teacher.answers(prompt, rest):
                with self._store() as store:
                    for answer in batch:
                        store.execute("REPLACE INTO answers VALUES (?, ?, ?, ?, ?)", [asker, *answer[:4]])
                        store.execute(
                            "REPLACE INTO costs VALUES (?, ?, ?)", [asker, answer.sentence, answer.seconds]
                        )
                yield batch

    def _asker(self, prompt: Prompt) -> str:
        return hashlib.sha256(json.dumps(self.identity(prompt)).encode()).hexdigest()[:32]

    @contextmanager
    def _store(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self._path, timeout=60)) as store, store:
                store.executescript(_TABLES)
                yield store
        except sqlite3.Error as error:
            raise RestyleError(f"cannot keep the teacher's answers in {self._path}: {error}") from error


def answers_to(questions: Mapping[Prompt, Sequence[str]], teacher: Teacher, path: Path) -> Answers:
    """With an estimate first, and then progress."""
    memory = Remembering(teacher, path)
    found = {prompt: memory.known(prompt, sentences) for prompt, sentences in questions.items()}
    new = {p: sorted(rest) for p, own in questions.items() if (rest := set(own) - found[p].keys())}
    known, count = (sum(map(len, own.values())) for own in (found, new))
    estimate = f", which will take {teacher.estimate(new)}" if new else ""
    print(f"teacher: {known:,} answers are known, and {count:,} are to be asked{estimate}", flush=True)
    asked = ((prompt, batch) for prompt, own in new.items() for batch in memory.answers(prompt, own))
    for prompt, batch in track(asked, "teacher", count, lambda own: len(own[1])):
        found[prompt] |= {answer.sentence: answer for answer in batch}
    return found
