"""Which system suits a corpus and this machine, and about how long it will take."""

from pathlib import Path
from typing import NamedTuple

import psutil
import pyarrow as pa
import pyarrow.compute as pc

from restyle.corpora.fingerprints import fingerprint, marks_in
from restyle.runtime.progress import in_words
from restyle.teaching.prompts import family_of, with_style_names
from restyle.text.counting import language_in
from restyle.text.languages import ENGLISH
from restyle.workspace import layout
from restyle.workspace.params import Params

_ENOUGH_PAIRS = 100
_WORTH_A_TEACHER = 100  # sentences
_LONGEST_WAIT = 6 * 3600  # seconds

# Of the default models, as measured for docs/results.md.
_TEACHER_SIZE = 1.7e9
_STUDENT_WORK = 1.35e8  # a model of this size reads a token while the student learns one
_TEACHER_GIGABYTES = {"int8": 7.5, "bfloat16": 7.5, "float32": 11.5}
_STUDENT_GIGABYTES = 3.5
_TOKENS_A_WORD = 1.3  # with the prompt's own
_CHECKER_SECONDS = (40, 0.02, 380)  # at least, for each sentence, and at most; with recast's critic
_GRAFT_SECONDS = (120, 0.06, 2400)


class Suited(NamedTuple):
    system: str
    why: str
    seconds: float
    asks_teacher: bool = False

    def __str__(self) -> str:
        wait = in_words(self.seconds)
        return f"System: {self.system}, since {self.why}. Training it here will take {wait}."


def suited(params: Params, styles: list[str], tables: dict[Path, pa.Table]) -> Suited:
    train, pairs = tables[layout.TRAIN], len(tables[layout.GIVEN_PAIRS])
    config = with_style_names(params.teacher, styles)
    scale = {"quick": 0.1, "paper": 8}.get(params.preset, 1)

    def graft(why: str) -> Suited:
        return Suited("graft", why, _seconds(_GRAFT_SECONDS, len(train), scale))

    if language_in(train) is not ENGLISH:
        return graft("the text is not English, the only language that recast's default models know")
    if (memory := psutil.virtual_memory().total / 1e9) < _STUDENT_GIGABYTES:
        return graft(f"this machine's {memory:.0f} GB of memory are too few for recast")

    targets = [row["style"] for row in tables[layout.STYLES].to_pylist() if not row["unwanted"]]
    words = pc.mean(pc.list_value_length(train["words"])).as_py()
    asked = min(params.asking.sentences - pairs, _unpaired(tables), int(params.asking.words / words))
    if asked < _WORTH_A_TEACHER and pairs >= _ENOUGH_PAIRS:
        asked = 0
    is_prompted = bool(pairs) or all(
        target in config.describe or family_of(config, style, target)
        for target in targets
        for style in styles
        if style != target
    )
    if params.preset == "quick":
        obstacle = "there are too few pairs, and the quick preset has no time for a teacher to make them"
    elif not is_prompted:
        obstacle = (
            "there are no pairs, and a teacher could make them only if --describe said what each style is"
        )
    else:
        obstacle = ""
    if obstacle and pairs < _ENOUGH_PAIRS:
        return graft(obstacle)

    from restyle.models.precision import fastest_format, seconds_for
    from restyle.runtime.devices import choose_device

    device = choose_device(params.device)
    tokens = 2 * _TOKENS_A_WORD * words + 4
    teaching = seconds_for(_TEACHER_SIZE, asked * tokens, device)
    if memory < _TEACHER_GIGABYTES[fastest_format(device)] and device.type != "cuda":
        obstacle = f"there are too few pairs, and this machine's {memory:.0f} GB are too few for a teacher"
    elif teaching > _LONGEST_WAIT:
        obstacle = f"there are too few pairs, and a teacher would take {in_words(teaching)} to make them here"
    if obstacle and pairs < _ENOUGH_PAIRS:
        return graft(obstacle)

    asked, teaching = (0, 0.0) if obstacle else (asked, teaching)
    budget = params.training_of("recast").budget  # type: ignore[attr-defined]
    lessons = budget.steps_for((pairs + asked) * len(targets)) * budget.batch
    seconds = teaching + seconds_for(_STUDENT_WORK, lessons * tokens, device)
    reasons = [f"there are {pairs:,} pairs"] * bool(pairs)
    reasons += [f"a teacher on this machine (a 3.4 GB download) can rewrite {asked:,} sentences"] * bool(
        asked
    )
    seconds += _seconds(_CHECKER_SECONDS, len(train), scale)
    return Suited("recast", f"{' and '.join(reasons)} for it to learn from", seconds, bool(asked))


def _unpaired(tables: dict[Path, pa.Table]) -> int:
    texts, pairs = tables[layout.TRAIN]["text"], tables[layout.GIVEN_PAIRS]
    paired = marks_in(pairs["source"].to_pylist() + pairs["output"].to_pylist())
    return sum(fingerprint(text) not in paired for text in texts.to_pylist()) if paired else len(texts)


def _seconds(cost: tuple[float, float, float], sentences: int, scale: float) -> float:
    least, each, most = cost
    return min(least + each * sentences, most * scale)
