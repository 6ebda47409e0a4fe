import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from restyle.nn.config import LanguageModelConfig
from restyle.nn.language_model import LanguageModel, WordSoftmax
from restyle.settings import Budget

CONFIG = LanguageModelConfig(
    embedding=8, hidden=16, dropout=0, budget=Budget(steps=1, epochs=1, batch=1, rate=0.1)
)


def model(backward, words=700):
    torch.manual_seed(0)
    return LanguageModel(CONFIG, words, 2, backward=backward).eval()


@pytest.mark.parametrize("backward", [False, True])
@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(st.lists(st.sampled_from([1, 4, 5, 650]), min_size=1, max_size=5), st.integers(0, 1)),
        min_size=1,
        max_size=8,
    )
)
def test_sharing_prefixes_gives_each_sentence_its_own_score(backward, rows):
    lm = model(backward)
    alone = [lm(torch.tensor([ids]), torch.tensor([style])).sum().item() for ids, style in rows]
    assert lm.score(*zip(*rows, strict=True)).tolist() == pytest.approx(alone, abs=1e-4)


@pytest.mark.parametrize(("backward", "unaffected"), [(False, [0, 1]), (True, [2, 3])])
def test_a_context_holds_only_the_words_on_its_own_side(backward, unaffected):
    lm, style = model(backward), torch.tensor([0])
    one, other = (lm.contexts(torch.tensor([[4, word, 6]]), style)[0] for word in (5, 9))
    assert [gap for gap in range(4) if torch.equal(one[gap], other[gap])] == unaffected


@pytest.mark.parametrize(
    "device",
    ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))],
)
@pytest.mark.parametrize("words", [[5], [5, 600], [599, 2999, 3000, 3999], [3000]])
def test_a_word_has_its_probability_even_alone_in_its_cluster(device, words):
    torch.manual_seed(0)
    softmax, words = WordSoftmax(16, 4000, adaptive=True).to(device), torch.tensor(words, device=device)
    states = torch.randn(len(words), 16, device=device)
    torch.use_deterministic_algorithms(True, warn_only=True)  # as a stage on a GPU does
    try:
        found = softmax.log_prob_of(states, words)
    finally:
        torch.use_deterministic_algorithms(False)
    assert torch.allclose(found, softmax.log_prob(states).gather(1, words[:, None])[:, 0])
