"""A teacher's answers, cached by model, endpoint, prompt and sentence, so that nothing is asked twice."""

import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from restyle.distillation.cache_stamp import usage_mark
from restyle.distillation.prompts import Prompt
from restyle.distillation.protocol import Answer, Fault, Teacher, Variant
from restyle.distillation.reply_filter import lack_of
from restyle.distillation.templates import AnyPrompt
from restyle.errors import RestyleError
from restyle.runtime.progress import track

_TABLES = """
CREATE TABLE IF NOT EXISTS answers (asker, sentence, text, ended, doubt, PRIMARY KEY (asker, sentence));
CREATE TABLE IF NOT EXISTS costs (asker, sentence, seconds, PRIMARY KEY (asker, sentence));
CREATE TABLE IF NOT EXISTS variants (asker, sentence, variants, PRIMARY KEY (asker, sentence));
"""
_KNOWN = """
SELECT sentence, text, ended, doubt, seconds, variants
FROM answers LEFT JOIN costs USING (asker, sentence) LEFT JOIN variants USING (asker, sentence)
WHERE asker = ? AND sentence = ?
"""
_NEARLY_ALL = 0.9
_FEWEST = 5  # replies from which to tell
_SMALL_SHARE = 0.2  # of a job; fewer new rows than that may all be of a kind that the teacher refuses

Answers = dict[Prompt, dict[str, Answer]]
ReplyFilter = Callable[[Answer], str]  # why an answer is useless; empty if it is not
_Row = tuple[str, str]  # the asker and the sentence


class AnswerCache(AbstractContextManager["AnswerCache"]):
    """For one job. As a context manager, it fails the job if nearly all of the replies were useless."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._faults: dict[_Row, str] = {}  # of all the job's answers
        self._stored: set[_Row] = set()  # by this job

    def __exit__(self, error: object, *_: object) -> None:
        rows = next((rows for rows in (self._faults, self._stored) if self._are_useless(rows)), ())
        if not rows:
            return
        useless = [row for row in rows if self._faults.get(row)]
        with self._store() as store:  # the teacher is at fault, and may be mended
            store.executemany("DELETE FROM answers WHERE asker = ? AND sentence = ?", useless)
        if error is None and len(rows) >= _SMALL_SHARE * len(self._faults):
            raise RestyleError(
                f"{len(useless):,} of the teacher's {len(rows):,} replies are useless ({self.tally(rows)}), "
                "and will be asked for again. Check teacher.model, teacher.describe and its examples."
            )

    def known(
        self, teacher: Teacher, prompt: AnyPrompt, sentences: Sequence[str], reply_fault: ReplyFilter
    ) -> dict[str, Answer]:
        identity = teacher.identity(prompt)
        asker = _digest(identity)
        with self._store() as store:
            _adopt(store, _digest(identity[:3]), asker)
            rows = (row for sentence in sentences for row in store.execute(_KNOWN, [asker, sentence]))
            known = {row[0]: _answer_of(*row) for row in rows}
        self._faults |= {(asker, sentence): reply_fault(answer) for sentence, answer in known.items()}
        return known

    def answers(
        self, teacher: Teacher, prompt: AnyPrompt, sentences: Sequence[str], reply_fault: ReplyFilter
    ) -> Iterator[list[Answer]]:
        """Those that are known first. Each new one is stored before it is given."""
        asker, known = _digest(teacher.identity(prompt)), self.known(teacher, prompt, sentences, reply_fault)
        yield list(known.values())
        if rest := sorted(set(sentences) - known.keys()):
            for batch in teacher.answers(prompt, rest):
                self._save(asker, [answer for answer in batch if answer.fault is not Fault.BROKEN_OFF])
                self._faults |= {
                    (asker, answer.sentence): answer.fault or reply_fault(answer) for answer in batch
                }
                yield batch

    def tally(self, rows: Collection[_Row] = ()) -> str:
        """How many of the job's answers are useless, by cause."""
        counts = Counter(filter(None, (self._faults.get(row) for row in rows or self._faults)))
        return ", ".join(f"{count:,} {fault}" for fault, count in counts.most_common())

    def _save(self, asker: str, answers: Sequence[Answer]) -> None:
        with self._store() as store:
            for answer in answers:
                store.execute("REPLACE INTO answers VALUES (?, ?, ?, ?, ?)", [asker, *answer[:4]])
                store.execute("REPLACE INTO costs VALUES (?, ?, ?)", [asker, answer.sentence, answer.seconds])
                if answer.variants:
                    row = [asker, answer.sentence, json.dumps(answer.variants)]
                    store.execute("REPLACE INTO variants VALUES (?, ?, ?)", row)
        self._stored |= {(asker, answer.sentence) for answer in answers}

    def _are_useless(self, rows: Collection[_Row]) -> bool:
        useless = sum(bool(self._faults.get(row)) for row in rows)
        return len(rows) >= _FEWEST and useless >= _NEARLY_ALL * len(rows)

    @contextmanager
    def _store(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self._path, timeout=60)) as store, store:
                store.executescript(_TABLES)
                usage_mark(self._path).touch()
                yield store
        except sqlite3.Error as error:
            raise RestyleError(f"cannot keep the teacher's answers in {self._path}: {error}") from error


def answers_to(
    questions: Mapping[Prompt, Sequence[str]],
    teacher: Teacher,
    path: Path,
    reply_fault: ReplyFilter = lack_of,
) -> Answers:
    """With an estimate first, and then progress."""
    with AnswerCache(path) as cache:
        found = {
            prompt: cache.known(teacher, prompt, texts, reply_fault) for prompt, texts in questions.items()
        }
        new = {
            prompt: sorted(rest)
            for prompt, sentences in questions.items()
            if (rest := set(sentences) - found[prompt].keys())
        }
        known, count = (sum(map(len, answers.values())) for answers in (found, new))
        estimate = f", which will take {teacher.estimate(new)}" if new else ""
        print(f"teacher: {known:,} answers are known, and {count:,} are to be asked{estimate}", flush=True)
        batches = (
            (prompt, batch)
            for prompt, sentences in new.items()
            for batch in cache.answers(teacher, prompt, sentences, reply_fault)
        )
        for prompt, batch in track(batches, "teacher", count, lambda asked: len(asked[1])):
            found[prompt] |= {answer.sentence: answer for answer in batch}
    if tally := cache.tally():
        print(f"teacher: of {known + count:,} answers, these are dropped: {tally}", flush=True)
    return found


def _answer_of(*row: Any) -> Answer:
    variants = tuple(Variant(*fields) for fields in json.loads(row[-1] or "[]"))
    return Answer(*row[:-1])._replace(variants=variants)


def _digest(identity: list[object]) -> str:
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:32]


def _adopt(store: sqlite3.Connection, old: str, new: str) -> None:
    """Answers that were stored without their endpoint go to the first that asks. Empty ones are left."""
    if old != new:
        store.execute("UPDATE OR IGNORE answers SET asker = ? WHERE asker = ? AND text != ''", [new, old])
        store.execute("UPDATE OR IGNORE costs SET asker = ? WHERE asker = ?", [new, old])
