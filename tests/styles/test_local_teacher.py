"""A style file's several candidates, and their proofreading, by a tiny teacher on this machine."""

import math

import pytest
import torch
from tiny_teachers import tiny_config, tiny_model, tokenizer_of_letters

from restyle.api import model_of_style
from restyle.distillation import style_prompts
from restyle.distillation.local import LocalTeacher
from restyle.distillation.questions import Question
from restyle.distillation.scoring import scoring
from restyle.distillation.spec import TeacherSpec
from restyle.distillation.style_prompts import StylePrompts
from restyle.models.prompted.decode import of_style
from restyle.styles.guide import Example, StyleGuide

GUIDE = StyleGuide(name="kind", description="Kind.", examples=(Example("Go.", "Do go."),))
SOURCE, REWRITE = "Send the form now.", "Do send the form now."


class Helped(LocalTeacher):
    """A random model writes no rewrite, so its first is replaced. Its probabilities are its own."""

    def answers(self, prompt, sentences):
        for batch in super().answers(prompt, sentences):
            self.asked += [prompt] * len(batch)
            yield batch if prompt.reply else [a._replace(text=REWRITE, ended=True) for a in batch]


@pytest.fixture
def network(tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)  # so that it is not rounded to int8
    monkeypatch.setattr(style_prompts, "_BIASES", (0.0, math.inf))
    (network := tiny_model(tiny_config("granite"))).save_pretrained(tmp_path / "teacher")
    tokenizer_of_letters().save_pretrained(tmp_path / "teacher")
    return network


@pytest.fixture
def teacher(network, tmp_path):
    teacher = Helped(str(tmp_path / "teacher"), torch.device("cpu"))
    teacher.asked = []
    return teacher


def candidates_of(teacher):
    prompted, found = of_style(GUIDE, TeacherSpec("tiny", None, {}), teacher), []
    rewrite = prompted.rewrite
    prompted.rewrite = lambda *given: found.extend(rewrite(*given)) or found
    model_of_style(GUIDE, prompted).transfer(SOURCE)
    return found[0]


def log_probability(network, text, reply):
    ids = torch.tensor([tokenizer_of_letters()(text + reply)["input_ids"]])
    logits = network(ids).logits[0, -len(reply) - 1 : -1]
    return -torch.nn.functional.cross_entropy(logits, ids[0, -len(reply) :], reduction="sum").item()


def test_each_rewrite_is_proofread_once_and_the_forced_copy_is_no_candidate(network, teacher):
    candidates, prompts = candidates_of(teacher), StylePrompts(GUIDE)
    assert [candidate.text for candidate in candidates] == [REWRITE] * 2
    assert teacher.asked == [*prompts.local(), prompts.proofreading()]

    copying = log_probability(network, prompts.local()[0].text(SOURCE), f" {SOURCE}\n")
    assert candidates[0].copy_nll == pytest.approx(-copying, abs=0.05)
    question = prompts.proofreading().text(Question(SOURCE, rewrite=REWRITE).encoded())
    no = log_probability(network, question, "N")  # the first token of No
    odds = math.log1p(-math.exp(no)) - no
    assert [candidate.faithful for candidate in candidates] == pytest.approx([odds] * 2, abs=0.05)


def test_known_answers_give_the_same_candidates_and_nothing_is_asked(teacher, tmp_path):
    with scoring(tmp_path / "answers"):
        first = candidates_of(teacher)
        teacher.asked.clear()
        assert (candidates_of(teacher), teacher.asked) == (first, [])
