"""The paper's equations, each against a case worked out by hand."""

from math import exp, log, tanh

import pytest
import torch
from pytest import approx
from torch import tensor

from restyle.models.tsst.copying import REACH, advance, nearness
from restyle.models.tsst.discriminator import Discriminator
from restyle.models.tsst.encoder import Encoder, initial_word_weights
from restyle.models.tsst.initialisation import new_generator
from restyle.models.tsst.losses import (
    DiscriminatorBatch,
    bag_of_words_loss,
    class_loss,
    discriminator_losses,
    reconstruction_loss,
    retrieval_loss,
)
from restyle.models.tsst.model import Attention, Generator
from restyle.models.tsst.padding import pad
from restyle.models.tsst.slots import OUT_OF_REACH, Slots
from restyle.models.tsst.train import learning_rates
from restyle.nn.loop import Run
from restyle.nn.vocabulary import BOS, EOS, PAD, UNK

SEVEN_WORDS = Slots(7, tensor([[PAD]]))


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_eq_1_is_a_bidirectional_lstm_that_never_reads_padding():
    encoder = Encoder(9, 3, 2)
    both = torch.nn.LSTM(3, 2, batch_first=True, bidirectional=True)
    parameters = [*encoder.rightward.parameters(), *encoder.leftward.parameters()]
    torch.nn.utils.vector_to_parameters(torch.nn.utils.parameters_to_vector(parameters), both.parameters())
    states, (last, _) = both(encoder.embedding(tensor([[4, 5, 6]])))
    ids = pad([[8, 7, 6, 5, 4], [4, 5, 6]])
    assert torch.allclose(encoder(ids)[1, :3], states[0], atol=1e-6)
    assert torch.allclose(encoder.finals(ids)[1], last.flatten(), atol=1e-6)


def test_eq_3_mixes_the_states_by_the_softmax_of_the_word_weights():
    encoder = Encoder(6, 1, 1)
    encoder.word_weights.data = tensor([9.0, 0, 0, 0, log(3), 0])
    query = encoder.query(tensor([[4, 5, PAD]]), tensor([[[4.0, 0], [0, 8], [99, 99]]]))
    assert query[0].tolist() == approx([3, 2])


def test_eq_3_starts_with_less_weight_on_the_words_of_one_style():
    assert initial_word_weights(tensor([[5.0, 5], [3, 1], [0, 7], [0, 0]])).tolist() == approx([1, 0.5, 0, 1])
    assert initial_word_weights(tensor([[2.0, 2, 2], [6, 0, 0]])).tolist() == approx([1, -1 / 3], abs=1e-6)


def test_rarity_raises_the_weight_of_a_rare_word_without_style():
    weights = initial_word_weights(tensor([[3.0, 3], [1, 1], [2, 0]]), rarity=1)
    assert weights.tolist() == approx([1 - log(0.6), 1 - log(0.2), 0])


def test_eq_6():
    attention = Attention(1, 1, 1)
    for layer, weight in ((attention.query, 2.0), (attention.key, 0.5), (attention.energy, 3.0)):
        layer.weight.data.fill_(weight)
    weights = attention(tensor([[[0.25]]]), attention.key(tensor([[[1.0], [-1.0]]])))
    first = exp(3 * tanh(0.5 + 0.5))  # and the second is exp(3 tanh(0.5 - 0.5)) = 1
    assert weights.flatten().tolist() == approx([first / (first + 1), 1 / (first + 1)])


def test_eq_4_and_5_attend_with_the_previous_state(config):
    network = config("paper", network={"encoder": 2, "attention": 2}).network
    model = Generator(network, words=8, styles=2, embedding=3, hidden=2).eval()
    ids, samples = tensor([[4, 5]]), tensor([[[6, 7], [7, PAD]]])
    memory = model.read(ids, samples, tensor([1]))
    first = model.start(memory)

    def attend(layer, h, values):
        energies = torch.tanh(h @ layer.query.weight.T + values @ layer.key.weight.T) @ layer.energy.weight.T
        return energies.softmax(0).T @ values

    h = first.hidden[0]
    c_h = attend(model.input_attention, h, torch.cat([model.encoder(ids)[0], model.end[None]]))
    u = model.encoder.finals(samples[0]) @ model.sample_value.weight.T
    c_u = attend(model.sample_attention, h @ model.sample_query.weight.T, u)
    h, _ = model.decoder(torch.cat([model.encoder.embedding(tensor([6])), c_h, c_u], 1), (h, first.cell[0]))
    predicted = model.predict(memory, model.step(memory, first, tensor([[6]])))
    assert torch.allclose(predicted[0, :, :8], model.output(h).softmax(1), atol=1e-6)


def test_eq_8_and_9_count_the_end_and_nothing_past_it():
    probabilities = torch.zeros(1, 3, 8)
    probabilities[0, 0, 5], probabilities[0, 1, EOS] = 1 / 2, 1 / 8
    assert reconstruction_loss(probabilities, SEVEN_WORDS, tensor([[5, EOS, PAD]])).item() == approx(log(4))


def test_eq_10():
    assert class_loss(tensor([[1.0, 2, 5]]).log(), tensor([1])).item() == approx(log(4))


def test_eq_11_gives_each_sentence_and_each_sample_its_own_class():
    class FirstWord:
        """Gives 1/2 to the class that a sentence's first word names, and 1/4 to the two others."""

        fake = 2

        def __call__(self, vectors, present):
            return vectors[:, 0] * log(2)

    table = torch.cat([torch.zeros(4, 3), torch.eye(3)])
    real, other, fake = tensor([[4], [5]]), tensor([[5], [4]]), tensor([[6], [6]])
    there, back = other[:, None].expand(2, 3, 1), real[:, None].expand(2, 3, 1)
    seen = DiscriminatorBatch(
        real, tensor([0, 1]), tensor([1, 0]), table[real], fake, table[fake], there, back
    )
    losses = discriminator_losses(FirstWord(), table, seen)
    assert (losses["c1"].item(), losses["c2"].item()) == approx((3 * log(2), 2 * log(2)))


def test_eq_12():
    loss = retrieval_loss(tensor([[3.0, 4], [1, 0]]), tensor([[8.0, 6], [5, 0]]))
    assert loss.item() == approx((1 - 24 / 25 + 0) / 2)


def test_eq_13_is_minus_the_log_probability_of_the_set_of_new_words():
    probabilities = torch.zeros(1, 3, 8)
    probabilities[0, :2, 5:7] = tensor([[1 / 2, 1 / 4], [1 / 8, 1 / 4]])
    samples = tensor([[[4, 5, 5], [6, UNK, PAD]]])  # word 4 is the input's, so the set is 5 and 6
    loss = bag_of_words_loss(
        probabilities, SEVEN_WORDS, tensor([[True, True, False]]), tensor([[4]]), samples
    )
    assert loss.item() == approx((1 + 2 + 3 + 2) * log(2) / 4)


def test_eq_13_is_zero_when_no_word_is_new():
    loss = bag_of_words_loss(
        torch.zeros(1, 1, 8), SEVEN_WORDS, tensor([[True]]), tensor([[4]]), tensor([[[4]]])
    )
    assert loss.item() == 0


def test_the_discriminator_reads_one_word_and_nothing_past_the_end(config):
    discriminator = Discriminator(config("paper").discriminator, embedding=4, styles=3).eval()
    vectors = torch.randn(1, 12, 4)
    alone = discriminator(vectors[:, :1], tensor([[True]]))
    assert alone.shape == (1, 4)
    assert torch.allclose(alone, discriminator(vectors, torch.arange(12)[None] < 1), atol=1e-6)


def test_the_discriminators_layers_have_a_spectral_norm_of_one(config):
    discriminator = Discriminator(config().discriminator, embedding=4, styles=2)
    for layer in (*discriminator.convolutions, discriminator.output):
        assert torch.linalg.matrix_norm(layer.weight.flatten(1), 2).item() == approx(1, abs=0.05)


def test_the_authors_learning_rates(config):
    paper = config("paper")
    assert learning_rates(paper, 1499, 10) == approx((4e-4, 4e-4))
    assert learning_rates(paper, 16 * 3000 - 1, 10) == approx((8e-4 / 8, 8e-4 / 4))
    assert learning_rates(paper, 10**7, 10) == approx((5e-5, 5e-5))


def test_a_words_probability_is_all_in_its_first_slot():
    slots = Slots(5, tensor([[9, 4, 9]]))
    merged = slots.merge(tensor([[[0, 0, 0, 0.1, 0.2]]]), tensor([[[0.3, 0.15, 0.25]]]))
    assert merged.flatten().tolist() == approx([0, 0, 0, 0.1, 0.35, 0.55, 0, 0])
    assert slots.of(tensor([[4, 9, 8]])).tolist() == [[4, 5, OUT_OF_REACH]]
    assert slots.expected(merged, torch.arange(10.0)[:, None]).item() == approx(0.3 + 1.4 + 4.95)


@pytest.mark.parametrize(("word", "cursor"), [(6, 3), (7, 5), (5, 4), (4, 1), (9, 2), (EOS, 2)])
def test_the_cursor_passes_the_nearest_copy_in_reach(word, cursor):
    source = tensor([[4, 5, 6, 5, 7, *[8] * REACH, EOS]])
    assert advance(source, tensor([[2]]), tensor([[word]]))[0].item() == cursor


def test_nearness_falls_away_from_an_input_word_within_its_own_sample():
    beside = nearness(tensor([[4, 9]]), tensor([[[5, 4, 6, 7], [5, 6, 7, 8]]]))
    assert beside.tolist() == [[[7 / 8, 1, 7 / 8, 6 / 8, 0, 0, 0, 0], [0] * 8]]


@pytest.mark.parametrize("copy_gate", [True, False])
def test_predictions_are_distributions_that_padding_does_not_change(config, copy_gate):
    model = Generator(config(network={"copy_gate": copy_gate, "own_words": 8}).network, 12, 2, 4, 6).eval()
    ids, samples = pad([[4, 9], [5, 6, 7, 8]]), tensor([[[10, 5, PAD]], [[4, 11, 9]]])
    targets, styles = tensor([[4, 10], [5, 5]]), tensor([0, 1])

    def likelihoods(ids, samples):
        memory = model.read(ids, samples, styles[: len(ids)])
        predicted = model.follow(memory, targets[: len(ids)], teacher_forcing=True)
        assert torch.allclose(predicted.sum(2), tensor(1.0))
        return predicted.gather(2, memory.slots.of(targets[: len(ids)])[:, :, None])[0]

    assert torch.allclose(likelihoods(ids, samples), likelihoods(ids[:1, :2], samples[:1, :, :2]), atol=1e-6)


def test_the_decoder_starts_as_the_language_model(config, corpus, pretrained, encode):
    language_model, ids = pretrained.forward_lm, tensor([encode("the soup was")])
    model = new_generator(config(), corpus, language_model, Run())
    model.decoder.weight_ih.data[:, language_model.lstm.input_size :] = 0
    memory = model.read(ids, ids[None], tensor([1]))
    step = model.step(memory, model.start(memory), ids[:, :1])
    state = language_model.contexts(ids, tensor([1]))[:, 1]
    assert torch.allclose(step.hidden[0], state, atol=1e-5)
    assert torch.allclose(model.output(state)[:, BOS:-1], language_model.output.head(state)[:, BOS:-1])
    assert torch.equal(model.encoder.leftward.weight_ih_l0[0], language_model.lstm.weight_ih_l0[0])
