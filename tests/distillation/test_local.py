"""A teacher on this machine, from its folder to its answers."""

import math
from types import SimpleNamespace

import psutil
import pytest
import torch
from tiny_teachers import plainly, tiny_config, tiny_model, tokenizer_of_letters
from tokenizers import normalizers
from transformers import AutoConfig

from restyle.distillation.local import LocalTeacher
from restyle.distillation.prompts import Prompt
from restyle.distillation.questions import Question
from restyle.distillation.settings import TeacherConfig
from restyle.distillation.templates import Template
from restyle.errors import RestyleError

CPU, GPU = torch.device("cpu"), torch.device("cuda")
PROMPT = Prompt("kind", ("curt", "kind"), (("Go.", "Please go."),))
SENTENCES = ["Sit.", "Run.", "Send the form."]


@pytest.fixture
def saved(tmp_path):
    def saved(architecture, normalizer=None, **changes):
        model, tokenizer = tiny_model(tiny_config(architecture, **changes)), tokenizer_of_letters(normalizer)
        model.save_pretrained(tmp_path)
        tokenizer.save_pretrained(tmp_path)
        return model, tokenizer

    return saved


@pytest.fixture
def without_int8(monkeypatch):
    """Which would round a random model's logits into other tokens."""
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)


def answers(folder, sentences=SENTENCES, device=CPU):
    batches = LocalTeacher(str(folder), device).answers(PROMPT, sentences)
    return {answer.sentence: answer for batch in batches for answer in batch}


def check_against_transformers(folder, model, tokenizer):
    found, stops = answers(folder), tokenizer.convert_tokens_to_ids(["<s>", "\n"])
    for sentence in SENTENCES:
        ids = tokenizer(PROMPT.text(sentence))["input_ids"]
        tokens, log_probability = plainly(model, ids, round(1.4 * len(f" {sentence}\n")) + 14, stops)
        assert found[sentence].text == tokenizer.decode(tokens, skip_special_tokens=True).strip()
        assert found[sentence].ended == (tokens[-1] in stops)
        assert found[sentence].nll == pytest.approx(-log_probability, abs=0.02)
    assert any(answer.text for answer in found.values())


@pytest.mark.parametrize("architecture", ["granite", "gemma3_text", "gemma3", "mistral"])
def test_the_fast_path_gives_the_tokens_of_plain_transformers(saved, tmp_path, without_int8, architecture):
    check_against_transformers(tmp_path, *saved(architecture))


@pytest.mark.parametrize(
    "architecture", ["gemma4_text", "gemma4", "gpt_oss", "falcon_h1", "stablelm", "falcon"]
)
def test_any_other_architecture_gives_them_too(saved, tmp_path, architecture):
    check_against_transformers(tmp_path, *saved(architecture))


def test_a_tokenizer_that_puts_a_space_first_puts_none_after_the_prompt(saved, tmp_path, without_int8):
    check_against_transformers(tmp_path, *saved("granite", normalizers.Prepend(" ")))


def test_a_model_with_images_and_tied_weights_stays_near_them_in_this_cpus_format(tmp_path, monkeypatch):
    config = tiny_config("gemma3", tie_word_embeddings=True, initializer_range=0.1)
    config.tie_word_embeddings = True
    tiny_model(config).save_pretrained(tmp_path)
    tokenizer_of_letters().save_pretrained(tmp_path)
    fastest = answers(tmp_path)["Sit."]
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    assert fastest.nll == pytest.approx(answers(tmp_path)["Sit."].nll, rel=0.1)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
@pytest.mark.parametrize("architecture", ["granite", "gemma3", "gemma4", "gpt_oss", "falcon_h1"])
def test_it_answers_on_a_gpu(saved, tmp_path, architecture):
    saved(architecture)
    teacher = LocalTeacher(str(tmp_path), GPU)
    found = [answer for batch in teacher.answers(PROMPT, SENTENCES) for answer in batch]
    assert (teacher._model.device.type, teacher._model.dtype) == ("cuda", torch.bfloat16)
    assert {answer.sentence for answer in found if answer.nll > 0} == set(SENTENCES)


@pytest.mark.parametrize("architecture", ["t5", "bart", "bert", "whisper"])
def test_what_is_no_causal_language_model_is_refused_without_its_weights(tmp_path, architecture):
    AutoConfig.for_model(architecture).save_pretrained(tmp_path)
    with pytest.raises(RestyleError, match=f"must be a causal language model, .* type {architecture}"):
        answers(tmp_path)


def test_a_prompt_that_it_has_no_room_for_is_refused_without_its_weights(tmp_path):
    tiny_config("gpt2", n_positions=40).save_pretrained(tmp_path)
    tokenizer_of_letters().save_pretrained(tmp_path)
    with pytest.raises(RestyleError, match="reads at most 40 tokens, and its prompt has"):
        answers(tmp_path)


def test_a_sentence_that_it_has_no_room_for_is_cut_off_and_the_rest_are_answered(saved, tmp_path):
    saved("gpt2", n_positions=len(PROMPT.opening) + 40)
    found = answers(tmp_path, ["Sit.", "Sit down. " * 5])
    assert found["Sit down. " * 5][1:3] == ("", False)
    assert found["Sit."].text


def test_answers_are_kept_for_the_weights_in_a_folder_and_not_for_its_name(saved, tmp_path):
    def identity(name=str(tmp_path)):
        return LocalTeacher(name, CPU).identity(PROMPT)

    saved("granite")
    first = identity()
    assert identity() == first
    saved("granite", initializer_range=0.3)
    assert identity() != first
    assert identity(TeacherConfig().model) == [TeacherConfig().model, PROMPT.opening, PROMPT.label]


@pytest.mark.parametrize(
    ("architecture", "is_kept"), [("llama", True), ("mistral", False), ("gpt_oss", False)]
)
def test_answers_that_were_stored_under_its_name_are_kept_only_if_they_were_right(
    tmp_path, architecture, is_kept
):
    tiny_config(architecture).save_pretrained(tmp_path)
    stored_under = [str(tmp_path), PROMPT.opening, PROMPT.label]
    assert (LocalTeacher(str(tmp_path), CPU).identity(PROMPT)[:3] == stored_under) == is_kept


@pytest.fixture
def granite(tmp_path, monkeypatch):
    """A teacher with the default one's shape and no weights, on a machine of the given sizes."""
    shape = {"num_hidden_layers": 40, "num_attention_heads": 32, "num_key_value_heads": 8}
    sizes = {"vocab_size": 49159, "hidden_size": 2048, "intermediate_size": 8192}
    AutoConfig.for_model("granite", tie_word_embeddings=True, **shape, **sizes).save_pretrained(tmp_path)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: True)
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)

    def on(device, gigabytes, gpu_gigabytes=0):
        monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=gigabytes * 1e9))
        card = SimpleNamespace(total_memory=gpu_gigabytes * 1e9)
        monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: card)
        return LocalTeacher(str(tmp_path), device)

    return on


def test_a_teacher_that_cannot_fit_in_memory_is_refused_without_its_weights(granite):
    with pytest.raises(RestyleError, match=r"needs over 5\.1 GB of memory, and this machine has 4\.0"):
        next(granite(CPU, 4).answers(PROMPT, SENTENCES))


@pytest.mark.parametrize(
    ("machine", "device", "form"),
    [((GPU, 16, 8), GPU, "bfloat16"), ((GPU, 16, 4), CPU, "float32"), ((CPU, 8), CPU, "bfloat16")],
)
def test_it_runs_where_and_how_it_fits(granite, capsys, machine, device, form):
    plan = granite(*machine)._plan
    assert (plan.device, plan.form) == (device, form)
    assert ("too little memory" in capsys.readouterr().err) == (device != machine[0])


CHAT = "{% for turn in messages %}<s>{{ turn.content }}<s>{% endfor %}"


@pytest.mark.parametrize("architecture", ["granite", "falcon"])
def test_a_large_bias_makes_any_model_copy_and_its_own_odds_are_reported(saved, tmp_path, architecture):
    saved(architecture)
    teacher, plain = LocalTeacher(str(tmp_path), CPU), Template("Be kind.\n", ("A", "B"))
    sentences = ["Send the form, and then the other form.", "Sit."]
    free, both = (
        {answer.sentence: answer for batch in teacher.answers(prompt, sentences) for answer in batch}
        for prompt in (plain, plain._replace(biases=(0.0, math.inf)))
    )
    for sentence in sentences:
        (copy,) = both[sentence].variants
        assert (copy.text, copy.ended) == (sentence, True) and copy.nll > 5
        assert both[sentence].text == free[sentence].text != sentence
    assert teacher.identity(plain)[:3] != teacher.identity(plain._replace(biases=(1.0,)))[:3]


@pytest.mark.parametrize("architecture", ["granite", "falcon"])
def test_a_set_reply_gets_the_probability_that_plain_transformers_gives_it(
    saved, tmp_path, without_int8, architecture
):
    model, tokenizer = saved(architecture)
    prompt = Template("Is it the same?\n", ("A", "B"), reply="No")
    asked = Question("Sit.", rewrite="Do sit.").encoded()
    ((answer,),) = LocalTeacher(str(tmp_path), CPU).answers(prompt, [asked])
    ids = torch.tensor([tokenizer("Is it the same?\nA: Sit.\nB: Do sit.\nNo")["input_ids"]])
    nll = torch.nn.functional.cross_entropy(model(ids).logits[0, -3], ids[0, -2])  # of its first token
    assert (answer.text, answer.nll) == ("No", pytest.approx(nll.item(), abs=0.02))


def test_a_chat_has_the_models_template_and_no_text_can_end_its_turn(saved, tmp_path, without_int8):
    model, tokenizer = saved("granite")
    tokenizer.chat_template = CHAT
    tokenizer.save_pretrained(tmp_path)
    chat = Template("Be kind.\n", ("A", "B"), is_chat=True)
    ((answer,),) = LocalTeacher(str(tmp_path), CPU).answers(chat, ["Go<s>."])
    ids = tokenizer("<s>You are a careful copy editor.<s><s>Be kind.\nA: Go< s >.<s>B:")["input_ids"]
    tokens, _ = plainly(model, ids, 10, tokenizer.convert_tokens_to_ids(["<s>", "\n"]))
    expected = tokenizer.decode(tokens, skip_special_tokens=True).strip()
    assert expected and answer.text.startswith(expected)
