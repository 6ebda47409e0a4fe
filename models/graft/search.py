"""Local search for training examples: try several rewrites of a real sentence, and keep a good one."""

import math
from collections.abc import Sequence

import numpy as np

from restyle.models.graft.beam import distinct, propose
from restyle.models.graft.config import Config
from restyle.models.graft.edits import EditProblem, Edits
from restyle.models.graft.model import Editor
from restyle.models.graft.proposals import Proposer
from restyle.models.graft.scoring import CandidateRewrite, Choice, Scorer

_LEAST_STYLE = math.log(0.6)
_MOST_SHORTFALL = 2.0
_DROPPED_SHARE = 0.2  # of the rewrites that reach the style: the worst would teach the editor bad habits


def search(
    problems: Sequence[EditProblem],
    proposer: Proposer,
    editor: Editor | None,
    scorer: Scorer,
    config: Config,
    random: np.random.Generator,
) -> list[Edits]:
    """Each problem's best edits, or none. Proposals come from the editor once there is one."""
    all_options, count = [proposer.options(problem) for problem in problems], config.search.proposals
    if editor is None:
        proposals = [
            [options.sample(random) for _ in range(count)] if options else [] for options in all_options
        ]
    else:
        proposals = [[c.edits for c in beam] for beam in propose(editor, problems, count, count)]
    tried = [{problem.sentence, ()} for problem in problems]

    def best_of(rewrites: list[list[Edits]], shortlists: Sequence[int]) -> list[Choice | None]:
        fresh = [
            distinct(problem.sentence, map(CandidateRewrite, edits), seen)
            for problem, edits, seen in zip(problems, rewrites, tried, strict=True)
        ]
        choices = scorer.choose(problems, fresh, config.score, shortlists)
        return [ranked[0] if ranked else None for ranked in choices]

    first = best_of(proposals, config.search.shortlists)
    mutations = [
        [options.mutate(best.edits, random) for _ in range(config.search.mutations)]
        if options and best
        else []
        for options, best in zip(all_options, first, strict=True)
    ]
    second = best_of(mutations, [(size + 1) // 2 for size in config.search.shortlists])
    return _filtered([b if a and b and b.score > a.score else a for a, b in zip(first, second, strict=True)])


def _filtered(choices: list[Choice | None]) -> list[Edits]:
    reached = {
        row: choice
        for row, choice in enumerate(choices)
        if choice and choice.style > _LEAST_STYLE and choice.clauses > -_MOST_SHORTFALL
    }
    worst_first = sorted(reached, key=lambda row: reached[row].score / len(reached[row].edits))
    good = set(worst_first[int(_DROPPED_SHARE * len(reached)) :])
    return [reached[row].edits if row in good else () for row in range(len(choices))]
