"""The folder: a GGUF file with its chat template, Ollama's Modelfile and a card. It has no list of words."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from gguf import MODEL_ARCH_NAMES, GGUFWriter

from restyle.errors import RestyleError
from restyle.models.recast.files import network_in
from restyle.models.recast.model import load_tokenizer
from restyle.rewriting.folder import WEIGHTS, Manifest, read_lexicon
from restyle.runtime.hub import from_pretrained
from restyle.sharing.card import CARD, model_card
from restyle.sharing.chat_templates import go_template, jinja_template, templates_of
from restyle.sharing.exporting import LONGEST_REPLY
from restyle.sharing.gguf.network import add_network, architecture_of
from restyle.sharing.gguf.tokenizer import add_tokenizer
from restyle.sharing.origin import Origin
from restyle.sharing.output import staging_folder

GGUF, MODELFILE = "model.gguf", "Modelfile"

# Ollama would sample, and penalise the copying that most of a rewrite is.
_PARAMETERS = {"temperature": 0, "top_k": 1, "repeat_penalty": 1, "num_predict": LONGEST_REPLY}


def check_gguf(model: Path, manifest: Manifest) -> None:
    if manifest.method != "recast":
        raise RestyleError(f"--format gguf takes only recast, and this model's method is {manifest.method}")
    if not templates_of(model, manifest):
        raise RestyleError(
            "this recast is of an earlier release, and no causal language model, so llama.cpp cannot run it. "
            "Train it again, or export it without --format."
        )


def export_gguf(
    model: Path, manifest: Manifest, output: Path, origin: Origin | None, *, was_refused: bool
) -> None:
    templates = templates_of(model, manifest)
    card = model_card(
        manifest,
        origin,
        read_lexicon(model).language.code,
        is_causal=True,
        is_gguf=True,
        was_refused=was_refused,
    )
    with staging_folder(output) as draft:
        write_gguf(draft / GGUF, network_in(model / WEIGHTS), templates)
        (draft / MODELFILE).write_text(modelfile(templates), encoding="utf-8")
        (draft / CARD).write_text(card, encoding="utf-8")


def write_gguf(path: Path, network: Path, templates: Mapping[str, str]) -> None:
    from transformers import AutoConfig

    config = from_pretrained(AutoConfig, str(network))
    with closing(GGUFWriter(path, MODEL_ARCH_NAMES[architecture_of(config)])) as writer:
        add_tokenizer(writer, load_tokenizer(network), config.vocab_size)
        writer.add_chat_template(jinja_template(templates, strict=False))
        writer.add_sampling_temp(0.0)
        add_network(writer, network, config)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()


def modelfile(templates: Mapping[str, str]) -> str:
    parameters = "".join(f"PARAMETER {name} {value}\n" for name, value in _PARAMETERS.items())
    return f'FROM ./{GGUF}\nTEMPLATE """{go_template(templates)}"""\n{parameters}'
