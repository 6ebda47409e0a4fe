"""Beam search over the editor's edits. Shapes are as in `model.py`."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from restyle.models.graft.edits import Edit, EditProblem, Edits, edited
from restyle.models.graft.model import NEVER, WIDTHS, Editor, first_span_after
from restyle.models.graft.scoring import CandidateRewrite
from restyle.nn.batching import alike_in_length
from restyle.nn.lexicon import Sentence

_MAX_EDITS = 8
_PHRASES_A_SPAN = 6
# Nats. Every edit has many good phrases, so by probability alone half-done rewrites would crowd the beam.
EDIT_BONUS = 1.0
_WORDS_IN_A_BATCH = 600


@torch.no_grad()
def propose(
    editor: Editor, problems: Sequence[EditProblem], beam: int, count: int
) -> list[list[CandidateRewrite]]:
    """Up to `count` different rewrites of each sentence, likeliest first."""
    table = editor.phrase_table()
    found: list[list[CandidateRewrite]] = [[] for _ in problems]
    for rows in alike_in_length([problem.sentence for problem in problems], _WORDS_IN_A_BATCH):
        finished = _search(editor, table, [problems[row] for row in rows], beam, count)
        for row, candidates in zip(rows, finished, strict=True):
            sentence = problems[row].sentence
            candidates.sort(key=lambda candidate: -candidate.log_probability)
            found[row] = distinct(sentence, candidates, {sentence, ()})[:count]
    return found


def _search(
    editor: Editor, table: Tensor, problems: list[EditProblem], beam: int, count: int
) -> list[list[CandidateRewrite]]:
    spans, barred, state = editor.read(problems)
    device, stop = spans.device, spans.shape[1]
    unsaid = editor.unsaid[[problem.target for problem in problems]] * NEVER
    finished: list[list[CandidateRewrite]] = [[] for _ in problems]
    rows, state = list(range(len(problems))), state[:, None]
    histories: list[list[Edits]] = [[()] for _ in rows]
    scores = torch.zeros(len(rows), 1, device=device)
    first = torch.zeros_like(scores, dtype=torch.long)
    ended = torch.full((len(rows), count), NEVER / 2, device=device)  # the best scores that have stopped
    for _ in range(_MAX_EDITS + 1):
        choices = scores[:, :, None] + editor.span_logits(spans, barred, state, first).log_softmax(2)
        for row, beam_edits, stops in zip(rows, histories, choices[:, :, stop].tolist(), strict=True):
            finished[row] += [
                CandidateRewrite(edits, score)
                for edits, score in zip(beam_edits, stops, strict=True)
                if edits and score > NEVER / 2
            ]
        ended = torch.cat([ended, choices[:, :, stop].masked_fill(first == 0, NEVER)], 1).topk(count).values

        # The likeliest places over all hypotheses. A sentence is done once they cannot beat what it has.
        scores, place = choices[:, :, :stop].flatten(1).topk(min((beam + 1) // 2, stop))
        going = scores[:, 0] > ended[:, -1]
        if not going.any():
            break
        live = going.nonzero()[:, 0].tolist()
        rows, histories = [rows[i] for i in live], [histories[i] for i in live]
        spans, barred, unsaid, state, ended = (part[going] for part in (spans, barred, unsaid, state, ended))
        scores, parent, span = scores[going], place[going] // stop, place[going] % stop
        batch = torch.arange(len(rows), device=device)[:, None]

        logits = editor.phrase_logits(spans[batch, span], state[batch, parent], table).add_(unsaid[:, None])
        phrase_scores, phrases = logits.log_softmax(2).topk(min(_PHRASES_A_SPAN, logits.shape[2]))
        joint = (scores[:, :, None] + phrase_scores + EDIT_BONUS).flatten(1)
        scores, best = joint.topk(min(beam, joint.shape[1]))
        slot, phrase = best // phrases.shape[2], phrases.flatten(1)[batch, best]
        parent, span = parent[batch, slot], span[batch, slot]
        state = editor.advance(
            spans[batch, span].flatten(0, 1), phrase.flatten(), state[batch, parent].flatten(0, 1)
        ).unflatten(0, span.shape)
        first = first_span_after(span)
        histories = [
            [
                (*parents[k], Edit(n // WIDTHS, n // WIDTHS + n % WIDTHS, editor.phrases[p]))
                for k, n, p in steps
            ]
            for parents, steps in zip(histories, torch.stack([parent, span, phrase], 2).tolist(), strict=True)
        ]
    return finished


def distinct(
    sentence: Sentence, candidates: Iterable[CandidateRewrite], seen: set[Sentence]
) -> list[CandidateRewrite]:
    """Those that give an output not yet `seen`, which is then added to it."""
    fresh = []
    for candidate in candidates:
        if (output := edited(sentence, candidate.edits)) not in seen:
            seen.add(output)
            fresh.append(candidate)
    return fresh
