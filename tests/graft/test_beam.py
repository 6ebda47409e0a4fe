import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from restyle.models.graft.beam import EDIT_BONUS, propose
from restyle.models.graft.edits import EditProblem, edited
from restyle.models.graft.model import Editor

PHRASES = [(), (5,), (6, 7), (8,)]


@pytest.fixture(scope="module")
def editor(corpus, lexicon):
    torch.manual_seed(0)
    editor = Editor(lexicon, len(corpus.vocabulary), PHRASES, 8, 8).eval()
    editor.unsaid[1, 3] = True
    return editor


def test_the_beam_gives_the_probability_that_training_raises(editor):
    problem = EditProblem((4, 9, 10, 11), 1, 0)
    (candidates,) = propose(editor, [problem], 12, 12)
    assert max(len(candidate.edits) for candidate in candidates) > 1
    for edits, log_probability in candidates:
        loss = sum(editor.losses([problem], [edits]).values())
        assert log_probability == pytest.approx(EDIT_BONUS * len(edits) - loss.item(), abs=1e-4)


@settings(max_examples=30)
@given(st.lists(st.lists(st.tuples(st.integers(9, 14), st.booleans()), min_size=1, max_size=5), max_size=4))
def test_proposals_are_distinct_spare_locked_words_and_ignore_the_batch(editor, sentences):
    problems = [
        EditProblem(tuple(w for w, _ in s), 0, 1, tuple(locked for _, locked in s)) for s in sentences
    ]
    for problem, candidates in zip(problems, propose(editor, problems, 6, 6), strict=True):
        outputs = [edited(problem.sentence, candidate.edits) for candidate in candidates]
        assert 0 < len(outputs) == len(set(outputs) - {problem.sentence})
        for start, end, new in (edit for candidate in candidates for edit in candidate.edits):
            assert not any(problem.locked[start:end])
            assert end <= len(problem.sentence)
            assert new != (8,)  # no sentence of the target style has it
        assert [c.edits for c in propose(editor, [problem], 6, 6)[0]] == [c.edits for c in candidates]
