"""GGUF files of random networks, run by llama.cpp's server and by Ollama, and compared with transformers."""

import math
import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
import pytest
import torch
from gguf import GGUFReader
from operating import PATIENCE
from tiny_teachers import plainly, tiny_config, tiny_model
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import PreTrainedTokenizerFast

from restyle.config.params import checked
from restyle.errors import RestyleError
from restyle.models.recast.model import load_tokenizer
from restyle.models.recast.prompting import Encoder, template_for
from restyle.sharing.gguf.exporting import modelfile, write_gguf

needs_llama_cpp = pytest.mark.skipif(not shutil.which("llama-server"), reason="llama-server is not on PATH")

AWKWARD = [
    "I'LL pay $1234567.89, won't I?!  Two  spaces,\ta tab,\r\nand\n\n lines.  ",
    "Größe: 42½ cm — « déjà vu » … Привет, 面条很难吃。 مرحبا नमस्ते 👩🏽‍🔬",
    'X1 said "{{ hi }}" \\n to a_b@c.example (see https://c.example/?q=10&r=2).',
]
# Whatever might end a string or begin a statement in one of the templates' languages.
STYLES = {'say "no"': 'Curt: """ \\ \\" {{ 7 * 7 }} {% raw %} {# x #} {text} 100%s é', "kind": "Kind."}
CHAT = (
    "{{ bos_token }}{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "<|im_start|>assistant\n"
)
WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
BYTES, GPT2 = (pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=splits) for splits in (False, True))
SPLITTERS = {
    "gpt-2": [GPT2],
    "smollm": [pre_tokenizers.Digits(individual_digits=True), GPT2],
    "llama-3": [pre_tokenizers.Split(Regex(WORDS), "isolated"), BYTES],
    "qwen": [pre_tokenizers.Split(Regex(WORDS.replace("{1,3}", "")), "isolated"), BYTES],
    "sentencepiece": [pre_tokenizers.Metaspace()],
}
LLAMA_3 = {"rope_type": "llama3", "rope_theta": 500.0, "factor": 8.0, "original_max_position_embeddings": 32}
LLAMA_3 |= {"low_freq_factor": 1.0, "high_freq_factor": 4.0}
FULL = {"use_sliding_window": False, "layer_types": None}
GRANITE = {"embedding_multiplier": 3.0, "residual_multiplier": 0.4, "attention_multiplier": 0.2}
GRANITE_4 = GRANITE | {"num_local_experts": 0, "num_experts_per_tok": 0, "shared_intermediate_size": 40}
GRANITE_4 |= {"layer_types": ["attention"] * 2, "position_embedding_type": "rope", "logits_scaling": 2.0}
GRANITE_4 |= {"mamba_n_heads": 4}
# No row is a whole number of Q8_0's blocks, so these stay in float16, and give the very same tokens.
UNEVEN = {"hidden_size": 48, "intermediate_size": 56, "head_dim": 12}
FAMILIES = {
    "Granite 3": ("granite", "gpt-2", GRANITE),
    "Granite 4": ("granitemoehybrid", None, GRANITE_4),
    "Llama 3": ("llama", "llama-3", {"rope_parameters": LLAMA_3}),
    "SmolLM2": ("llama", "smollm", {}),
    "Qwen2.5": ("qwen2", "qwen", FULL),
    "Qwen3": ("qwen3", "qwen", FULL | {"head_dim": 28}),
}


def tokenizer_like(family):
    """Its merges were learnt across words, so any other way to split a text gives other tokens."""
    if family is None:
        return load_tokenizer(
            checked({"format": 2, "systems": {"a": {"method": "recast"}}}).training_of("a").base
        )
    backend = Tokenizer(models.BPE(ignore_merges=family == "llama-3"))
    backend.pre_tokenizer, backend.decoder = BYTES, decoders.ByteLevel()
    options = {"initial_alphabet": BYTES.alphabet(), "max_token_length": 5, "show_progress": False}
    backend.train_from_iterator(AWKWARD, trainers.BpeTrainer(vocab_size=400, **options))
    backend.pre_tokenizer = pre_tokenizers.Sequence(SPLITTERS[family])
    backend.add_special_tokens(["<|im_start|>", "<|im_end|>", "<|begin|>"])
    backend.add_tokens(["<think>", "</think>"])
    chat = CHAT + "<think>\n\n</think>\n\n\n" * (family == "qwen")
    ends = {"eos_token": "<|im_end|>"} | ({"bos_token": "<|begin|>"} if family == "llama-3" else {})
    return PreTrainedTokenizerFast(tokenizer_object=backend, chat_template=chat, **ends)


def written(folder, architecture, family, changes):
    """A student as recast saves it, and its GGUF file."""
    tokenizer = tokenizer_like(family)
    network = tiny_model(tiny_config(architecture, vocab_size=len(tokenizer) + 5, **changes))
    for weight in network.parameters():  # biases begin at 0, and norms at 1
        weight.data += 0.2 * torch.randn_like(weight) * (weight.ndim == 1)
    # It writes only words, since the server refuses a reply that is not UTF-8.
    tokens = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    words = [number for number, token in enumerate(tokens) if re.fullmatch("Ġ?[A-Za-z]+", token)]
    network.lm_head.weight.data[~torch.isin(torch.arange(len(tokenizer) + 5), torch.tensor(words))] = 0
    network.half().save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    templates = {style: template_for(tokenizer, description) for style, description in STYLES.items()}
    write_gguf(folder / "model.gguf", folder, templates)
    (folder / "Modelfile").write_text(modelfile(templates), encoding="utf-8")
    return network.float(), Encoder(load_tokenizer(folder), [*templates.values()])


def spare_port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


@contextmanager
def serving(command, port, health, **options):
    """Yields a function that posts to it."""
    with (
        subprocess.Popen(command, **options) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=PATIENCE) as client,
    ):
        try:
            for _ in range(10 * PATIENCE):
                assert server.poll() is None
                with suppress(httpx.TransportError):
                    if client.get(health).is_success:
                        break
                time.sleep(0.1)
            yield lambda route, **body: client.post(route, json=body).raise_for_status().json()
        finally:
            server.terminate()


def llama_server(path):
    options = ["--threads", "1", "--parallel", "1", "--flash-attn", "off", "--offline"]
    port = spare_port()
    return serving(["llama-server", "--model", path, "--port", str(port), *options], port, "/health")


def prompt_of(encoder, text, target):
    return encoder.prompts[target] + encoder.start(encoder.bare([text])[0], target)


def chat(*turns):
    return [{"role": role, "content": text} for role, text in turns]


FIRST, LAST = STYLES
CHATS = [  # and the style of each
    (chat(("user", AWKWARD[0])), 1),
    (chat(("system", FIRST), ("user", AWKWARD[1])), 0),
    (chat(("system", LAST), ("user", "Before."), ("assistant", "After."), ("user", AWKWARD[2])), 1),
    (chat(("system", "You are a helpful assistant."), ("user", "Hello.")), 1),
]


@needs_llama_cpp
@pytest.mark.parametrize("name", FAMILIES)
def test_llama_cpp_reads_the_same_tokens_and_writes_the_same(tmp_path, name):
    architecture, family, changes = FAMILIES[name]
    network, encoder = written(tmp_path, architecture, family, UNEVEN | changes)
    with llama_server(tmp_path / "model.gguf") as post:
        for messages, target in CHATS:
            ids = prompt_of(encoder, messages[-1]["content"], target)
            prompt = post("/apply-template", messages=messages)["prompt"]
            assert post("/tokenize", content=prompt, add_special=True)["tokens"] == ids
        expected, _ = plainly(network, ids, 12, [encoder.stop])
        # It is told nothing of how to sample.
        tokens = post("/completion", prompt=ids, n_predict=12, return_tokens=True)["tokens"]
        [choice] = post("/v1/chat/completions", messages=messages, max_tokens=12)["choices"]
    assert tokens == expected and len(set(expected)) > 5
    assert choice["message"]["content"].strip() == encoder.text(expected)


@needs_llama_cpp
def test_whole_blocks_are_in_q8_0_and_tied_embeddings_are_stored_once(tmp_path):
    changes = GRANITE_4 | {"shared_intermediate_size": 64, "tie_word_embeddings": True}
    network, encoder = written(tmp_path, "granitemoehybrid", "gpt-2", changes)
    tensors = GGUFReader(tmp_path / "model.gguf").tensors
    assert {tensor.tensor_type.name for tensor in tensors if len(tensor.shape) == 2} == {"Q8_0"}
    assert "output.weight" not in {tensor.name for tensor in tensors}
    ids = prompt_of(encoder, "Hello.", 1)
    expected = network(torch.tensor([ids])).logits[0, -1].log_softmax(0).tolist()
    with llama_server(tmp_path / "model.gguf") as post:
        [first] = post("/completion", prompt=ids, n_predict=1, n_probs=20)["completion_probabilities"]
    assert all(math.isclose(t["logprob"], expected[t["id"]], abs_tol=0.1) for t in first["top_logprobs"])


@pytest.mark.parametrize(
    ("architecture", "family", "changes", "said"),
    [
        ("gemma3_text", "gpt-2", {}, "of the type gemma3_text"),
        ("granitemoehybrid", "gpt-2", GRANITE_4 | {"num_local_experts": 2}, "no base with experts"),
        ("granitemoehybrid", "gpt-2", GRANITE_4 | {"position_embedding_type": "nope"}, "no rotary positions"),
        ("qwen3", "qwen", {}, "no base with a sliding window"),
        ("llama", "gpt-2", {"rope_parameters": {"rope_type": "linear", "factor": 2.0}}, "scaled by linear"),
        ("llama", "sentencepiece", {}, "takes a tokenizer like"),
    ],
)
def test_what_it_would_describe_wrongly_is_refused(tmp_path, architecture, family, changes, said):
    with pytest.raises(RestyleError, match=said):
        written(tmp_path, architecture, family, changes)
    assert not (tmp_path / "model.gguf").exists()


@pytest.mark.skipif(not shutil.which("ollama"), reason="ollama is not on PATH")
@pytest.mark.parametrize("name", ["Granite 3", "Llama 3", "Qwen3"])
def test_ollama_takes_the_modelfile_and_writes_the_same(tmp_path, name):
    architecture, family, changes = FAMILIES[name]
    network, encoder = written(tmp_path, architecture, family, UNEVEN | changes)
    port = spare_port()
    settings = {"HOME": str(tmp_path), "OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1"}
    options = {"env": settings | {"PATH": os.environ["PATH"]}, "cwd": tmp_path}
    asking = {"model": "mine", "stream": False, "options": {"num_thread": 1, "num_predict": 12}}
    with serving(["ollama", "serve"], port, "/", **options) as post:
        subprocess.run(["ollama", "create", "mine"], check=True, **options)
        for messages, target in CHATS:
            ids = prompt_of(encoder, messages[-1]["content"], target)
            shown = post("/api/chat", messages=messages, _debug_render_only=True, **asking)["_debug_info"]
            assert shown["rendered_template"] == encoder.tokenizer.decode(ids)
        reply = post("/api/generate", prompt=messages[-1]["content"], **asking)
    assert reply["prompt_eval_count"] == len(ids)
    assert reply["response"].strip() == encoder.text(plainly(network, ids, 12, [encoder.stop])[0])
