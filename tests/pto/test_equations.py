"""Each of the paper's equations, against a case worked out on paper."""

from math import atanh, log

import pytest
import torch
from pytest import approx

from restyle.models.pto import rewards
from restyle.models.pto.model import Agents, Operators, WordGenerator
from restyle.models.pto.operations import Operation, Operator
from restyle.models.pto.step import Step
from restyle.nn.classifier import AttentionClassifier

IF, IB, REP, DC, DF, DB, SKIP = Operator


def test_eq_1_and_5_attention_and_classification(pretrained):
    sizes = pretrained.config.classifier.model_copy(update={"hidden": 1})
    pointer = AttentionClassifier(sizes, words=5, styles=2).requires_grad_(False)
    states = torch.tensor([[[0.0, 4.0], [atanh(0.5), 0.0]]])
    pointer.encoder.forward = lambda _: (states, (torch.zeros(2, 1, 1), None))
    pointer.query.bias.zero_()
    pointer.key.weight.copy_(torch.tensor([[1.0, 0.0]]))
    pointer.energy.weight.fill_(2 * log(3))  # so the scores are 0 and log 3
    pointer.output.weight.copy_(torch.tensor([[0.0, log(4)], [0.0, 0.0]]))
    pointer.output.bias.zero_()
    logits, attention = pointer(torch.tensor([[4, 4]]))
    assert attention.exp()[0].tolist() == approx([1 / 4, 3 / 4])
    assert logits.softmax(1)[0].tolist() == approx([4 / 5, 1 / 5])  # the weighted state's second part is 1


def test_eq_2_word_generation(config):
    operators = Operators(config(embedding=1, hidden=1), torch.tensor([False, True, True, True]), styles=2)
    (generator,) = operators.requires_grad_(False).generators
    generator.states = lambda operations: torch.tensor([[1.0, 0.0]] * len(operations))
    generator.embedding.weight.copy_(torch.tensor([[9.0], [0.0], [log(2)], [log(3)]]))
    generator.projections.weight[:, 0] = torch.tensor([0.0, 0, 0, 1, 2, 1])  # IF, IB and Rep of each style
    generator.projections.bias.zero_()
    cases = {
        (IF, 0): [0, 1 / 3, 1 / 3, 1 / 3],
        (IF, 1): [0, 1 / 6, 2 / 6, 3 / 6],
        (IB, 1): [0, 1 / 14, 4 / 14, 9 / 14],
        (REP, 1): [0, 1 / 4, 0, 3 / 4],  # never the word that is there
    }
    policy = operators([Operation([2], operator, 0, style) for operator, style in cases])
    torch.testing.assert_close(policy.exp(), torch.tensor(list(cases.values())))


def test_the_operators_state_is_the_bilstms_at_the_position(config):
    generator = WordGenerator(config(), words=9, styles=2)
    sentences = [[4, 5, 6, 7], [8], [4, 5, 8, 7], [4, 5]]
    operations = [
        Operation(ids, IF, i, style) for ids in sentences for i in range(len(ids)) for style in (0, 1)
    ]
    expected = [
        generator.encoder(generator.embedding(torch.tensor(ids)) + generator.style.weight[style])[0][i]
        for ids, _, i, style in operations
    ]
    torch.testing.assert_close(generator.states(operations), torch.stack(expected))


def test_eq_3_language_reward(config):
    forward, backward = torch.tensor(0.4).log(), torch.tensor(0.1).log()
    reward = rewards.language_reward(config("paper").rewards.language, forward, backward)
    assert reward.item() == approx(7 * (0.2 - 0.03))
    reward = rewards.language_reward(config("faithful").rewards.language, forward, backward)
    assert reward.item() == approx(3 * 0.25)


@pytest.mark.parametrize("operator", [IF, IB, REP])
def test_eq_3_reads_the_new_word_in_the_operated_sentence(config, corpus, pretrained, operator):
    step = Step(config(), Agents(config(), pretrained.classifier, corpus.vocabulary.writable()), pretrained)
    operation = Operation(corpus.train.ids[0], operator, 3, 2)
    forward, backward = step.fluency([operation], torch.tensor([[5, 9]]))
    operated, styles = torch.tensor([operation.apply(5), operation.apply(9)]), torch.tensor([2, 2])
    torch.testing.assert_close(forward[0], pretrained.forward_lm(operated, styles)[:, operation.start])
    torch.testing.assert_close(backward[0], pretrained.backward_lm(operated, styles)[:, operation.start + 1])


def test_eq_4_confidence_reward(config):
    before = torch.tensor([[0.8, 0.1, 0.1], [0.2, 0.7, 0.1]])
    after = torch.tensor([[[0.1, 0.9, 0.0]], [[0.0, 0.5, 0.5]]])
    gain = rewards.confidence_gain(before, after, torch.tensor([1, 0]))
    assert gain[:, 0].tolist() == approx([0.8, -0.2])
    paper = config("paper").rewards
    operators = rewards.confidence_reward(paper.confidence, gain, inserts=torch.tensor([False, True]))
    assert operators[:, 0].tolist() == approx([0.8 - 0.6, 0.1 * (-0.2 - 0.6)], abs=1e-6)
    assert rewards.pointer_reward(paper.pointer, gain)[:, 0].tolist() == approx([0.05 * 0.7, 0.05 * 0.1])
    signed = paper.pointer.model_copy(update={"absolute": False})
    assert rewards.pointer_reward(signed, gain)[1].item() == approx(0.05 * -0.3)


def test_eq_8_reconstruction_reward(config):
    reward = rewards.reconstruction_reward(config("paper").rewards.reconstruction, torch.tensor([1.0, 5.0]))
    assert reward.tolist() == approx([0.1, -0.1])


def test_eq_9_and_11_policy_gradient():
    logits = torch.tensor([0.0, log(3)], requires_grad=True)
    reward = torch.tensor(2.0, requires_grad=True)
    rewards.policy_loss(reward, logits.log_softmax(0)[0]).backward()
    assert (-logits.grad).tolist() == approx([2 * (1 - 1 / 4), 2 * (0 - 3 / 4)])
    assert reward.grad is None


def test_each_sample_is_judged_against_the_others():
    assert rewards.advantages(torch.tensor([[1.0, 2.0, 6.0]])).tolist() == [[-3.0, -1.5, 4.5]]
    assert rewards.advantages(torch.tensor([[5.0]])).tolist() == [[5.0]]


@pytest.mark.parametrize(
    ("operator", "reward", "choices"),
    [
        (IF, 7 * (0.2 - 0.03) + 0.1 * (0 - 0.6), 4),
        (REP, 7 * (0.2 - 0.03) + (0 - 0.6) + 0.05 * (3 - log(3)), 3),
    ],
)
def test_eq_6_7_and_10_in_a_step_where_every_choice_is_even(config, pretrained, operator, reward, choices):
    """Three styles, two positions and four words to write, of which Rep has three left."""
    paper = config("paper", embedding=2, hidden=2, operators=[operator])
    agents = Agents(paper, pretrained.classifier, torch.tensor([False] * 4 + [True] * 4))
    for parameter in agents.parameters():
        parameter.data.zero_()

    class EvenStep(Step):
        def fluency(self, operations, words):
            return [torch.full(words.shape, log(0.2))] * 2

    losses, _ = EvenStep(paper, agents, pretrained).policy(torch.tensor([[4, 5]]), torch.tensor([0]))
    expected = {"classification": log(3), "pointer": 0.05 * -0.1 * log(2), "operators": reward * log(choices)}
    if operator is REP:
        expected["reconstruction"] = log(3)
    assert {name: loss.item() for name, loss in losses.items()} == approx(expected, abs=1e-6)
