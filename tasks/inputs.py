"""Reading the corpus and the shared networks, as the methods want them."""

from pathlib import Path

import torch

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import SENTENCES, VOCABULARY, read_styles, read_targets
from restyle.artifacts.tensors import read_tensors
from restyle.config.params import Params
from restyle.method import method_named
from restyle.nn.config import PretrainConfig
from restyle.nn.corpus import Corpus, Split
from restyle.nn.pretraining import Pretrained
from restyle.nn.vocabulary import Vocabulary

CORPUS_FILES = (layout.STYLES, layout.VOCABULARY, layout.TRAIN, layout.DEV)

_ROWS_AT_A_TIME = 50_000


def read_corpus(sentences: tuple[Path, Path] = (layout.TRAIN, layout.DEV)) -> Corpus:
    styles = tuple(read_styles())
    vocabulary = Vocabulary(read_table(layout.VOCABULARY, VOCABULARY)["word"].to_pylist())
    train, dev = (_read_split(path, styles, vocabulary) for path in sentences)
    unwanted = frozenset(map(styles.index, set(styles) - set(read_targets())))
    return Corpus(styles, vocabulary, train, dev, unwanted)


def _read_split(path: Path, styles: tuple[str, ...], vocabulary: Vocabulary) -> Split:
    table = read_table(path, SENTENCES)
    shared: dict[str, str] = {}  # one string object a word, not one an occurrence
    words = [
        tuple(map(shared.setdefault, sentence, sentence))
        for batch in table.to_batches(_ROWS_AT_A_TIME)
        for sentence in batch["words"].to_pylist()
    ]
    style_ids = [styles.index(style) for style in table["style"].to_pylist()]
    return Split(table["text"].to_pylist(), words, [vocabulary.encode(w) for w in words], style_ids)


def read_needs(params: Params, system: str, corpus: Corpus, device: torch.device) -> Pretrained:
    method = params.method_of(system)
    needs, folder = method_named(method).needs, layout.NEEDS / method
    pretrained = Pretrained(params.pretrain, len(corpus.vocabulary), len(corpus.styles), needs)
    names = [name for name in PretrainConfig.model_fields if name in needs]
    for name, network in zip(names, pretrained.children(), strict=True):
        network.load_state_dict(read_tensors(folder / f"{name}.safetensors"))
    return pretrained.to(device).eval().requires_grad_(False)
