"""Write the teacher's prompt for each direction. Nothing is asked yet."""

from collections.abc import Callable
from functools import partial
from itertools import islice, permutations

import pyarrow as pa
import pyarrow.compute as pc

from restyle.artifacts import layout
from restyle.artifacts.disk import write_json
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import SENTENCES, read_language, read_styles, read_targets
from restyle.artifacts.schemas.pairs import Pair, both_ways, read_pairs
from restyle.config.params import Params
from restyle.distillation.cache_stamp import cache_identity
from restyle.distillation.corrections import read_corrections
from restyle.distillation.prompts import (
    MOST_EXAMPLES,
    Example,
    few_shot_set_for,
    prompt_for,
    with_style_names,
)
from restyle.distillation.spec import TeacherSpec, write_teacher_spec
from restyle.errors import RestyleError
from restyle.rewriting.folder import read_guide
from restyle.text.counting import language_in
from restyle.text.prose import as_prose, is_cased
from restyle.text.styles import ORIGINAL

_LONGEST_EXAMPLE = 300  # characters of both sides


def run(params: Params) -> None:
    styles, given = read_styles(), read_pairs(layout.GIVEN_PAIRS)
    train = read_table(layout.real_sentences(params.is_small_start)[0], SENTENCES)
    examples = [*read_corrections(layout.EXAMPLES, styles), *params.teacher.examples]
    guide = read_guide(layout.CORPUS) if params.data.style_file else None
    if guide and examples:
        raise RestyleError(
            f"the teacher is shown only the style file's examples: move those of {layout.EXAMPLES} and "
            "teacher.examples there"
        )
    describe = ({guide.name: guide.description} if guide else {}) | params.teacher.describe
    config = params.teacher.model_copy(update={"examples": examples, "describe": describe})
    config = with_style_names(config, styles)
    to_prose, prompts, targets = prose_formatter(train), {}, read_targets()
    for style, target in (direction for direction in permutations(styles, 2) if direction[1] in targets):
        # The first in the user's order, so that more rows leave the prompt, and so the answers, as they are.
        pairs = [(to_prose(old), to_prose(new)) for old, new in _first_examples(given, style, target)]
        samples = train["text"].filter(pc.equal(train["style"], target))[:MOST_EXAMPLES].to_pylist()
        if not (samples or target in config.describe or few_shot_set_for(config, ORIGINAL, target)):
            raise RestyleError(f"the style {target!r} has no rows: say what it is in teacher.describe")
        if few_shot_set_for(config, style, target) and not params.is_small_start:
            samples = []  # a large corpus's first rows were not picked to show its style
        prompts[style, target] = prompt_for(config, style, target, pairs, list(map(to_prose, samples)))
    spec = TeacherSpec(config.model, config.requests if config.endpoint else None, prompts)
    write_teacher_spec(layout.PROMPTS, spec, cache_identity(config.endpoint))
    write_json(layout.STYLE, guide and guide.model_dump(mode="json"))


def prose_formatter(train: pa.Table) -> Callable[[str], str]:
    """Gives a sentence of the corpus as the teacher should see it: not tokenised, and with capitals."""
    return partial(
        as_prose, language=language_in(train, read_language()), cased=is_cased(train["text"].to_pylist())
    )


def _first_examples(given: list[Pair], style: str, target: str) -> list[Example]:
    examples = {
        pair.source: pair.output
        for pair in both_ways(given, [target])
        if style in (pair.style, ORIGINAL) and pair.source != pair.output
    }
    short = (example for example in examples.items() if len("".join(example)) <= _LONGEST_EXAMPLE)
    return list(islice(short, MOST_EXAMPLES))
