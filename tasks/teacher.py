"""Ask the teacher to rewrite training sentences. What it says is only offered: `pairs` decides."""

from collections import Counter
from itertools import islice

import torch

from restyle.pairs.sources import sources_of
from restyle.runtime.devices import choose_device
from restyle.tasks.costs import record_cost
from restyle.tasks.inputs import read_corpus
from restyle.teaching.answers import answers_to
from restyle.teaching.local import LocalTeacher
from restyle.teaching.prompts import MOST_EXAMPLES, Example, Prompt, prompt_for, with_style_names
from restyle.text.languages import language_of
from restyle.text.prose import as_prose, is_cased
from restyle.workspace import layout
from restyle.workspace.params import Params
from restyle.workspace.schemas.pairs import TEACHER, Pair, both_ways, read_pairs, write_pairs

_LONGEST_EXAMPLE = 300  # characters of both sides


def run(params: Params) -> None:
    torch.set_num_threads(params.threads)
    corpus, given = read_corpus(), read_pairs(layout.GIVEN_PAIRS)
    config, train = with_style_names(params.teacher, corpus.styles), corpus.train
    language, cased = language_of(Counter(w for words in train.words for w in words)), is_cased(train.texts)

    def shown(text: str) -> str:
        return as_prose(text, language, cased=cased)

    work, count = [], max(params.asking.sentences - len(given), 0)
    for names, sources in sources_of(corpus, count, given, params.asking.words).items():
        target = corpus.styles.index(names[1])
        # The first in the user's order, so that more rows leave the prompt, and so the answers, as they are.
        examples = [(shown(old), shown(new)) for old, new in _first_examples(given, *names)]
        samples = islice(
            (t for t, s in zip(train.texts, train.styles, strict=True) if s == target), MOST_EXAMPLES
        )
        work.append((names, prompt_for(config, *names, examples, list(map(shown, samples))), sources))

    questions: dict[Prompt, list[str]] = {prompt: [] for _, prompt, _ in work}
    for _, prompt, sources in work:
        questions[prompt] += map(shown, sources)
    answers = answers_to(questions, LocalTeacher(config.model, choose_device(params.device)), layout.ANSWERS)
    offers = []
    for names, prompt, sources in work:
        for source in sources:
            answer = answers[prompt][shown(source)]
            pair = Pair(source, answer.text, *names, TEACHER, answer.doubt)
            offers.append(pair if answer.ended else pair.dropped("cut off"))
    write_pairs(layout.TEACHERS_OFFERS, offers)
    record_cost("teacher")


def _first_examples(given: list[Pair], style: str, target: str) -> list[Example]:
    examples = {
        pair.source: pair.output
        for pair in both_ways(given, [target])
        if pair.style == style
        and pair.source != pair.output
        and len(pair.source + pair.output) <= _LONGEST_EXAMPLE
    }
    return list(islice(examples.items(), MOST_EXAMPLES))
