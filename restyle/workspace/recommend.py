"""Which system suits a corpus and this machine, and about how long it will take."""

from pathlib import Path
from typing import NamedTuple

import psutil
import pyarrow as pa
import pyarrow.compute as pc

from restyle.artifacts import layout
from restyle.artifacts.schemas.pairs import Pair, both_ways
from restyle.config.params import Params
from restyle.config.presets import FAITHFUL
from restyle.distillation.free_pairs import free_pairs
from restyle.distillation.prompts import few_shot_set_for, with_style_names
from restyle.distillation.settings import TeacherConfig
from restyle.errors import RestyleError
from restyle.runtime.hub import languages_of
from restyle.runtime.progress import in_words
from restyle.text.counting import language_in
from restyle.text.fingerprints import fingerprint, marks_in
from restyle.text.languages import ENGLISH
from restyle.text.styles import ORIGINAL
from restyle.workspace.language import unlisted_language

_ENOUGH_PAIRS = 100
_WORTH_A_TEACHER = 100  # sentences
_ENOUGH_TO_LEARN = 300  # sentences; from fewer, a model changes next to nothing
_LONGEST_WAIT = 6 * 3600  # seconds

# Of the default models, as measured for docs/results.md.
_TEACHER_WORK = 3.5e9  # a model of this size reads a token while the teacher reads one and its prompt
_STUDENT_WORK = 1.45e9  # and while the student learns one
_TEACHER_GIGABYTES = {"int8": 7.5, "bfloat16": 7.5, "float32": 13.5}
_STUDENT_GIGABYTES = 5
_TOKENS_A_WORD = 1.3  # with the prompt's own
_SECONDS_A_REQUEST = 1.0  # a guess
_CHECKER_SECONDS = (40, 0.02, 380)  # at least, for each sentence, and at most
_GRAFT_SECONDS = (120, 0.06, 2400)
_FAITHFUL_SECONDS = (120, 0.15, 2700)

Tables = dict[Path, pa.Table]


class Recommendation(NamedTuple):
    system: str
    why: str
    seconds: float
    asks_teacher: bool = False
    follows_pairs: bool = False  # graft does, in place of its search, even as a rival
    caveat: str = ""

    def __str__(self) -> str:
        wait = f"Training it here will take {in_words(self.seconds)}."
        return f"System: {self.system}, since {self.why}. {wait} {self.caveat}".strip()


def recommend(params: Params, styles: list[str], tables: Tables) -> Recommendation:
    if params.preset == FAITHFUL:
        why = "the faithful preset has only the papers' two methods"
        return Recommendation("pto", why, estimated_seconds(_FAITHFUL_SECONDS, len(tables[layout.TRAIN]), 1))
    train, pairs, is_small = tables[layout.TRAIN], len(tables[layout.GIVEN_PAIRS]), params.is_small_start
    targets = [row["style"] for row in tables[layout.STYLES].to_pylist() if not row["unwanted"]]
    config, scale = with_style_names(params.teacher, styles), {"quick": 0.1, "paper": 8}.get(params.preset, 1)
    for target in set(targets) - set(pc.unique(train["style"]).to_pylist()) - set(config.describe):
        if not few_shot_set_for(config, ORIGINAL, target):
            raise RestyleError(f"the style {target!r} has no rows: say what it is with --describe")

    words, unpaired = pc.mean(pc.list_value_length(train["words"])).as_py(), _unpaired(tables)
    if params.data.style_file:  # the teacher writes texts of its own
        unpaired = max(unpaired, params.asking.fewest)
    affordable = params.asking.words // params.teacher_passes
    asked = max(min(params.asking.sentences - pairs, unpaired, int(affordable / words)), 0)
    passes = asked * params.teacher_passes
    if params.keeps == "meaning" and not params.data.style_file:
        given = both_ways((Pair(**row) for row in tables[layout.GIVEN_PAIRS].to_pylist()), targets)
        left = int(params.asking.words - passes * words) // params.reranking_passes
        free = len(free_pairs(given, max(params.asking.sentences - pairs - asked, 0), left))
        asked, passes = asked + free, passes + free * params.reranking_passes
    if passes < _WORTH_A_TEACHER and pairs >= _ENOUGH_PAIRS and not is_small:
        asked = passes = 0
    is_scarce = pairs < _ENOUGH_PAIRS and pairs + unpaired < _ENOUGH_TO_LEARN
    tokens, checking = 2 * _TOKENS_A_WORD * words + 4, estimated_seconds(_CHECKER_SECONDS, len(train), scale)

    def graft(why: str) -> Recommendation:
        return Recommendation("graft", why, estimated_seconds(_GRAFT_SECONDS, len(train), scale))

    unfit = _against_a_student(params, language_in(train, params.data.language_code).code)
    follows_pairs = not is_small and pairs >= _ENOUGH_PAIRS and params.data.language_code != ENGLISH.code
    if unfit and follows_pairs:
        return graft(f"{unfit}; it will follow the {pairs:,} pairs")._replace(follows_pairs=True)
    if unfit and not is_small:
        return graft(unfit)
    obstacle, teaching = "", 0.0
    if not is_small and params.preset == "quick":
        obstacle = "there are too few pairs, and the quick preset has no time for a teacher to make them"
    elif not (is_small or is_scarce or pairs or _is_prompted(config, styles, targets)):
        obstacle = (
            "there are no pairs, and a teacher could make them only if --describe said what each style is"
        )
    else:
        obstacle, teaching = _teaching(params, asked, tokens * passes / max(asked, 1))
    if obstacle and is_small:
        raise RestyleError(f"{obstacle}. Name a served one with --endpoint, or a smaller one with --teacher.")
    if obstacle and pairs < _ENOUGH_PAIRS:
        return graft(obstacle)

    teacher = f"the teacher at {config.endpoint}" if config.endpoint else "a teacher on this machine"
    teacher += " (a 5 GB download)" * (config.model == TeacherConfig().model and not config.endpoint)
    warning = unlisted_language(config.model, params.data.language_code)
    warning = warning and f"Warning: {warning}."
    if unfit or is_scarce:
        why = unfit or f"under {_ENOUGH_TO_LEARN} sentences are too few to teach a small model"
        why += f", so {teacher} will rewrite each text"
        return Recommendation("prompted", why, checking + teaching * is_small, True, caveat=warning)
    asked = 0 if obstacle else asked
    reasons = [f"there are {pairs:,} pairs"] if pairs else []
    reasons += [f"{teacher} can rewrite {asked:,} sentences"] if asked else []
    seconds = checking + teaching * bool(asked) + _learning(params, (pairs + asked) * len(targets), tokens)
    why = f"{' and '.join(reasons)} for it to learn from"
    return Recommendation("recast", why, seconds, bool(asked), follows_pairs, warning if asked else "")


def _against_a_student(params: Params, language: str) -> str:
    if language not in languages_of(params.training_of("recast").base):  # type: ignore[attr-defined]
        return "the text is not in a language that recast's default student knows"
    memory = psutil.virtual_memory().total / 1e9
    return f"this machine's {memory:.0f} GB of memory are too few for recast" * (memory < _STUDENT_GIGABYTES)


def _is_prompted(config: TeacherConfig, styles: list[str], targets: list[str]) -> bool:
    directions = ((style, target) for target in targets for style in styles if style != target)
    return all(
        target in config.describe or few_shot_set_for(config, style, target) for style, target in directions
    )


def _teaching(params: Params, sentences: int, tokens: float) -> tuple[str, float]:
    """What stands in a teacher's way, if anything, and the seconds that it would take."""
    from restyle.nn.quantization import fastest_format, seconds_for
    from restyle.runtime.devices import choose_device, has_memory

    if params.teacher.endpoint:
        return "", sentences * _SECONDS_A_REQUEST / params.teacher.requests.at_once
    device, memory = choose_device(params.device), psutil.virtual_memory().total / 1e9
    if params.teacher.model != TeacherConfig().model:  # of a size that is not known yet
        return "", seconds_for(_TEACHER_WORK, sentences * tokens, device)
    if not has_memory(device, _TEACHER_GIGABYTES[fastest_format(device)]):
        device = choose_device("cpu")
    seconds = seconds_for(_TEACHER_WORK, sentences * tokens, device)
    if memory < _TEACHER_GIGABYTES[fastest_format(device)] and device.type != "cuda":
        return (
            f"there are too few pairs, and this machine's {memory:.0f} GB are too few for a teacher",
            seconds,
        )
    late = f"there are too few pairs, and a teacher would take {in_words(seconds)} to make them here"
    return late * (seconds > _LONGEST_WAIT), seconds


def _learning(params: Params, pairs: int, tokens: float) -> float:
    from restyle.nn.quantization import seconds_for
    from restyle.runtime.devices import choose_device

    budget = params.training_of("recast").budget  # type: ignore[attr-defined]
    return seconds_for(
        _STUDENT_WORK, budget.steps_for(pairs) * budget.batch * tokens, choose_device(params.device)
    )


def _unpaired(tables: Tables) -> int:
    texts, pairs = tables[layout.TRAIN]["text"], tables[layout.GIVEN_PAIRS]
    paired = marks_in(pairs["source"].to_pylist() + pairs["output"].to_pylist())
    return sum(fingerprint(text) not in paired for text in texts.to_pylist()) if paired else len(texts)


def estimated_seconds(cost: tuple[float, float, float], sentences: int, scale: float) -> float:
    least, each, most = cost
    return min(least + each * sentences, most * scale)
