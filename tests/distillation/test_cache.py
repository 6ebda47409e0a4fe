from dataclasses import dataclass, field

import pytest

from restyle.distillation.cache import answers_to
from restyle.distillation.prompts import Prompt
from restyle.distillation.protocol import Answer, Variant
from restyle.errors import RestyleError

PROMPT, OTHER = (Prompt(description, ("quiet", "loud"), ()) for description in ("loud", "louder"))


@dataclass
class Shouter:
    name: str = "shouter"
    dies_at: str = ""
    variants: tuple = ()
    asked: list = field(default_factory=list)

    def identity(self, prompt):
        return [self.name, prompt]

    def estimate(self, questions):
        return f"{10 * sum(map(len, questions.values()))} minutes"

    def answers(self, prompt, sentences):
        for sentence in sentences:
            if sentence == self.dies_at:
                raise KeyboardInterrupt
            self.asked.append(sentence)
            yield [Answer(sentence, sentence.upper(), True, 0.5, variants=self.variants)]


def test_a_killed_or_repeated_run_asks_nothing_twice(tmp_path, capsys):
    path, teacher = tmp_path / "answers", Shouter()
    with pytest.raises(KeyboardInterrupt):
        answers_to({PROMPT: ["a", "b", "c"]}, Shouter(dies_at="c"), path)
    assert "3 are to be asked, which will take 30 minutes" in capsys.readouterr().out
    for _ in range(2):
        found = answers_to({PROMPT: ["b", "c", "c", "007", "'; DROP TABLE answers"]}, teacher, path)[PROMPT]
    assert teacher.asked == ["'; DROP TABLE answers", "007", "c"]
    assert (found["b"].text, found["007"].text) == ("B", "007")


def test_another_prompt_or_model_is_asked_afresh(tmp_path):
    for prompt, teacher in [(PROMPT, Shouter()), (OTHER, Shouter()), (PROMPT, Shouter("larger"))]:
        answers_to({prompt: ["a"]}, teacher, tmp_path / "answers")
        assert teacher.asked == ["a"]


@pytest.mark.parametrize("variants", [(), (Variant("Ä'", False, 1.5), Variant("a", True, 9.0))], ids=len)
def test_an_answers_variants_are_kept_with_it(tmp_path, variants):
    answers_to({PROMPT: ["a"]}, Shouter(variants=variants), tmp_path / "answers")
    found = answers_to({PROMPT: ["a"]}, Shouter(dies_at="a"), tmp_path / "answers")[PROMPT]["a"]
    assert found.variants == variants
    assert [answer.text for answer in found.each()] == ["A", *(variant.text for variant in variants)]


def test_a_damaged_store_is_named(tmp_path):
    (tmp_path / "answers").write_text("not a database" * 20)
    with pytest.raises(RestyleError, match=r"cannot keep the teacher's answers in .*answers"):
        answers_to({PROMPT: ["a"]}, Shouter(), tmp_path / "answers")
