"""A teacher's answers, kept by model, prompt and sentence, so that nothing is asked twice."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from restyle.errors import RestyleError
from restyle.runtime.progress import in_words, track
from restyle.teaching.local import Answer, LocalTeacher
from restyle.teaching.prompts import Prompt

_TABLE = (
    "CREATE TABLE IF NOT EXISTS answers (asker, sentence, text, ended, doubt, PRIMARY KEY (asker, sentence))"
)

Answers = dict[Prompt, dict[str, Answer]]


def answers_to(questions: Mapping[Prompt, Sequence[str]], teacher: LocalTeacher, path: Path) -> Answers:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path)) as store:
            store.execute(_TABLE)
            _ask_the_rest(questions, teacher, store)
            return {prompt: _known(store, teacher, prompt) for prompt in questions}
    except sqlite3.Error as error:
        raise RestyleError(f"cannot keep the teacher's answers in {path}: {error}") from error


def _ask_the_rest(
    questions: Mapping[Prompt, Sequence[str]], teacher: LocalTeacher, store: sqlite3.Connection
) -> None:
    new = {
        prompt: sorted(rest)
        for prompt, sentences in questions.items()
        if (rest := set(sentences) - _known(store, teacher, prompt).keys())
    }
    count, total = sum(map(len, new.values())), sum(len(set(own)) for own in questions.values())
    estimate = f", which will take {in_words(sum(map(teacher.seconds_for, new, new.values())))}" * bool(new)
    print(
        f"teacher: {total - count:,} answers are known, and {count:,} are to be asked{estimate}", flush=True
    )

    def asked() -> Iterator[Answer]:
        for prompt, sentences in new.items():
            asker = _asker(teacher, prompt)
            for batch in teacher.answers(prompt, sentences):
                with store:
                    rows = [(asker, *answer) for answer in batch]
                    store.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?)", rows)
                yield from batch

    for _ in track(asked(), "teacher", count):
        pass


def _known(store: sqlite3.Connection, teacher: LocalTeacher, prompt: Prompt) -> dict[str, Answer]:
    query = "SELECT sentence, text, ended, doubt FROM answers WHERE asker = ?"
    return {row[0]: Answer(*row) for row in store.execute(query, [_asker(teacher, prompt)])}


def _asker(teacher: LocalTeacher, prompt: Prompt) -> str:
    return hashlib.sha256(json.dumps([teacher.name, *prompt]).encode()).hexdigest()[:32]
