"""A trained graft, from its files."""

from pathlib import Path

import torch

from restyle.methods.graft.core.files import EXAMPLES, saved_networks
from restyle.methods.lexicon_files import read_lexicon
from restyle.methods.words.adapter import WordAdapter
from restyle.models.common.config import ClassifierConfig, LanguageModelConfig
from restyle.models.common.language_model import LanguageModel
from restyle.models.graft.core.concordance import Concordance
from restyle.models.graft.core.critic import build_critic
from restyle.models.graft.core.editor import Editor
from restyle.models.graft.decoding import Evidence, GraftRewriter
from restyle.models.graft.precedents import Precedents
from restyle.models.graft.settings import Decoding
from restyle.models.graft.tally import Tally
from restyle.storage.disk import read_json
from restyle.storage.parquet import read_table
from restyle.storage.tensors import read_tensors

TALLY = "tally-{}.safetensors"  # in an export, instead of a style's sentences


def load(folder: Path, decoding: Decoding, device: torch.device) -> WordAdapter:
    return WordAdapter(load_editor(folder, decoding, device))


def load_editor(folder: Path, decoding: Decoding, device: torch.device) -> GraftRewriter:
    sizes, lexicon = read_json(folder / "graft.json"), read_lexicon(folder)
    words, styles = sizes["corpus_words"], lexicon.weights.shape[1]
    critic = build_critic(ClassifierConfig(**sizes["critic"]), lexicon, words)
    editor = Editor(lexicon, words, list(map(tuple, sizes["phrases"])), sizes["embedding"], sizes["hidden"])
    language_models = [
        LanguageModel(LanguageModelConfig(**sizes[name]), words, styles, backward=name == "backward")
        for name in ("forward", "backward")
    ]
    networks = saved_networks(critic, editor, *language_models)
    networks.load_state_dict(read_tensors(folder / "networks.safetensors"))
    networks.to(device).eval()
    precedents = Precedents(sizes["replacements"], lexicon) if "replacements" in sizes else None
    if (folder / TALLY.format(0)).exists():
        tallies = [read_tally(folder, style) for style in range(styles)]
        return GraftRewriter(lexicon, critic, editor, language_models, tallies, [], decoding, precedents)
    evidence = [_evidence(folder, style) for style in range(styles)]
    concordances = [own.concordance for own in evidence]
    return GraftRewriter(
        lexicon, critic, editor, language_models, concordances, evidence, decoding, precedents
    )


def read_tally(folder: Path, style: int) -> Tally:
    arrays = read_tensors(folder / TALLY.format(style))
    return Tally(arrays["keys"].numpy(), arrays["counts"].numpy())


def _evidence(folder: Path, style: int) -> Evidence:
    arrays = read_tensors(folder / f"examples-{style}.safetensors")
    texts = read_table(folder / f"examples-{style}.parquet", EXAMPLES)["text"]
    concordance = Concordance(arrays["text"].numpy(), arrays["order"].numpy())
    return Evidence(concordance, lambda number: texts[number].as_py())
