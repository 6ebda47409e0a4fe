"""Self-training: search for good rewrites, train the editor on them, and search again with its help."""

from collections import Counter
from collections.abc import Container, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from restyle.errors import RestyleError
from restyle.models.graft.concordance import Concordance
from restyle.models.graft.config import Config
from restyle.models.graft.edits import Edit, EditProblem, Edits, Example, Swap, edited, undoing
from restyle.models.graft.model import Editor
from restyle.models.graft.proposals import Proposer
from restyle.models.graft.scoring import Scorer
from restyle.models.graft.search import search
from restyle.nn.batching import Batches, batched
from restyle.nn.corpus import Corpus
from restyle.nn.lexicon import Lexicon, Sentence
from restyle.nn.loop import Run, minimise
from restyle.settings import Budget

_LONGEST = 32  # words; longer sentences cost more to search than they teach
_PROBLEMS_AT_A_TIME = 250
_PROBLEMS_A_CHECKPOINT = 5000


def self_train(
    config: Config,
    corpus: Corpus,
    lexicon: Lexicon,
    sentences: list[list[Sentence]],
    concordances: Sequence[Concordance],
    scorer: Scorer,
    swaps: Sequence[Swap],
    given: Sequence[Example],
    run: Run,
) -> Editor:
    """There are `sentences` and a concordance for each style. The user's `given` pairs need no search."""
    torch.manual_seed(run.seed_for("editor"))
    phrases = (
        phrases_in(given, config.phrases)
        if config.from_pairs
        else commonest_phrases(swaps, lexicon, config.phrases)
    )
    editor = Editor(lexicon, len(corpus.vocabulary), phrases, config.embedding, config.hidden)
    unsaid = [[not concordance.matches(phrase) for phrase in phrases] for concordance in concordances]
    editor.unsaid.copy_(torch.tensor(unsaid))
    editor.to(run.device)
    proposer = Proposer([swap for swap in swaps if swap.new in editor.phrase_ids], lexicon, sentences)

    def find_examples(phase: str, problems: list[EditProblem], guide: Editor | None) -> list[Example]:
        def work(part: Sequence[EditProblem], seed: int) -> list[Edits]:
            random, chunks = np.random.default_rng(seed), batched(part, _PROBLEMS_AT_A_TIME)
            return [e for chunk in chunks for e in search(chunk, proposer, guide, scorer, config, random)]

        found = run.map_batches(phase, problems, _PROBLEMS_A_CHECKPOINT, work)
        return [
            (problem, tuple(Edit(start, end, tuple(new)) for start, end, new in edits))
            for problem, edits in zip(problems, found, strict=True)
            if edits
        ]

    given = [(problem, edits) for problem, edits in given if _can_write(editor, edits)]
    if config.from_pairs:
        if not given:
            raise RestyleError("graft has no pair that it could have written: set its from_pairs to null")
        train_editor(editor, given, config.from_pairs, run, "editor")
        return editor
    answered = {problem for problem, _ in given}
    kept: list[Example] = []
    for number in range(config.rounds + 1):
        problems = choose_problems(
            sentences, config.search.sentences, number, run.seed_for("problems"), corpus.unwanted
        )
        problems = [problem for problem in problems if problem not in answered]
        found = find_examples(f"search {number}", problems, guide=editor if number else None)
        run.log("search", number, {"share kept": len(found) / max(len(problems), 1)})
        # The examples of the search without an editor are the weakest, so they are not kept.
        kept = found if number <= 1 else list((dict(kept) | dict(found)).items())
        # Reversed examples end in real text, which widens the editor's choice of words. The last round
        # teaches only what the editor is for.
        examples = (
            kept if number == config.rounds else found + reversed_examples(found, editor, corpus.unwanted)
        )
        train_editor(editor, [*examples, *given], config.editor, run, f"editor {number}")
    return editor


def commonest_phrases(swaps: Sequence[Swap], lexicon: Lexicon, count: int) -> list[Sentence]:
    """What the editor can write: nothing, and the new phrases that the corpus has most use for."""
    uses: Counter[Sentence] = Counter()
    counts = lexicon.counts.tolist()
    for swap in swaps:
        seen = counts[swap.old[0]] if len(swap.old) == 1 else swap.contexts
        uses[swap.new] += swap.probability * seen  # type: ignore[assignment]
    return [(), *(phrase for phrase, _ in uses.most_common(count) if phrase)]


def phrases_in(examples: Sequence[Example], count: int) -> list[Sentence]:
    uses = Counter(edit.new for _, edits in examples for edit in edits if edit.new)
    return [(), *(phrase for phrase, _ in uses.most_common(count))]


def choose_problems(
    sentences: list[list[Sentence]], count: int, number: int, seed: int, unwanted: Container[int] = ()
) -> list[EditProblem]:
    """Round `number`'s work: as much from each style, and sentences not yet searched while there are any."""
    problems, styles = [], range(len(sentences))
    wanted = {
        source: targets
        for source in styles
        if (targets := [style for style in styles if style != source and style not in unwanted])
    }
    for source, targets in wanted.items():
        short = [sentence for sentence in sentences[source] if len(sentence) <= _LONGEST]
        order = np.random.default_rng([seed, source]).permutation(len(short) * len(targets))
        share = min(count // len(wanted), len(order))
        for index in order.take(range(number * share, (number + 1) * share), mode="wrap").tolist():
            problems.append(EditProblem(short[index // len(targets)], source, targets[index % len(targets)]))
    return [problems[index] for index in np.random.default_rng([seed, number]).permutation(len(problems))]


def reversed_examples(examples: list[Example], editor: Editor, unwanted: Container[int]) -> list[Example]:
    turned = []
    for (sentence, source, target, _), edits in examples:
        inverse = undoing(sentence, edits)
        ordered = all(b.start > a.end or b.end > b.start for a, b in pairwise(inverse))
        if ordered and source not in unwanted and _can_write(editor, inverse):
            turned.append((EditProblem(edited(sentence, edits), target, source), inverse))
    return turned


def train_editor(editor: Editor, examples: list[Example], budget: Budget, run: Run, phase: str) -> None:
    if not examples:
        raise RestyleError("graft found no way to rewrite any sentence: do the styles differ in their words?")
    batches = Batches([len(problem.sentence) for problem, _ in examples], budget.batch, run.seed_for(phase))

    def losses(step: int) -> dict[str, Tensor]:
        return editor.losses(*zip(*(examples[index] for index in batches[step]), strict=True))

    minimise(run, phase, editor, budget, len(examples), losses)


def _can_write(editor: Editor, edits: Edits) -> bool:
    return all(edit.new in editor.phrase_ids for edit in edits)
