"""Graft's files."""

from pathlib import Path

import torch

from restyle.files import read_json, write_json
from restyle.models.common.config import ClassifierConfig, LanguageModelConfig
from restyle.models.common.corpus import Corpus
from restyle.models.common.language_model import LanguageModel
from restyle.models.common.loop import Run
from restyle.models.common.pretraining import Pretrained
from restyle.models.common.vocabulary import Vocabulary
from restyle.models.graft.core import training
from restyle.models.graft.core.concordance import Concordance
from restyle.models.graft.core.config import Config
from restyle.models.graft.core.critic import build_critic
from restyle.models.graft.core.editor import Editor
from restyle.models.graft.core.edits import Swap
from restyle.models.graft.core.lexicon import Lexicon, extended_vocabulary, fit_lexicon
from restyle.models.graft.decoding import Evidence, GraftRewriter
from restyle.models.graft.settings import Decoding
from restyle.tables import read_table, write_table
from restyle.tables.graft import EXAMPLES, SWAPS, WORDS
from restyle.weights import read_tensors, write_tensors
from restyle.word_vectors import WordVectors


def index(config: Config, corpus: Corpus, pretrained: Pretrained, run: Run, folder: Path) -> None:
    from restyle.models.graft.core.mining import mine_swaps  # SciPy is slow to import, and `load` needs none

    if config.vectors is None:
        vocabulary = corpus.vocabulary
        vectors = torch.zeros(len(vocabulary), 1)
    else:
        model = WordVectors(config.vectors, run.device)
        vocabulary = extended_vocabulary(corpus, model.whole_words()[: config.general_words])
        vectors = model.of(vocabulary.words)
    print("graft: weighing words and mining phrase swaps", flush=True)
    lexicon = fit_lexicon(corpus, vocabulary, vectors)
    _write_lexicon(folder, lexicon)
    rows = [
        swap._asdict()
        | {"source": corpus.styles[swap.source], "target": corpus.styles[swap.target]}
        | {"old": " ".join(vocabulary.decode(swap.old)), "new": " ".join(vocabulary.decode(swap.new))}
        for swap in mine_swaps(corpus, lexicon)
    ]
    write_table(folder / "swaps.parquet", SWAPS, rows)


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    lexicon = _read_lexicon(index)
    trained = training.train(config, corpus, pretrained, lexicon, _read_swaps(index, lexicon, corpus), run)
    _write_lexicon(folder, lexicon)
    sizes = {
        "corpus_words": len(corpus.vocabulary),
        "embedding": config.embedding,
        "hidden": config.hidden,
        "critic": config.critic.model_dump(),
        "forward": pretrained.config.forward.model_dump(),
        "backward": pretrained.config.backward.model_dump(),
        "phrases": trained.editor.phrases,
    }
    write_json(folder / "graft.json", sizes)
    networks = _networks(trained.critic, trained.editor, pretrained.forward_lm, pretrained.backward_lm)
    write_tensors(folder / "networks.safetensors", networks.state_dict())
    for style, (concordance, texts) in enumerate(zip(trained.concordances, trained.texts, strict=True)):
        arrays = {"text": torch.from_numpy(concordance.text), "order": torch.from_numpy(concordance.order)}
        write_tensors(folder / f"examples-{style}.safetensors", arrays)
        write_table(folder / f"examples-{style}.parquet", EXAMPLES, {"text": texts})


def load(folder: Path, decoding: Decoding, device: torch.device) -> GraftRewriter:
    sizes, lexicon = read_json(folder / "graft.json"), _read_lexicon(folder)
    words, styles = sizes["corpus_words"], lexicon.weights.shape[1]
    critic = build_critic(ClassifierConfig(**sizes["critic"]), lexicon, words)
    editor = Editor(lexicon, words, list(map(tuple, sizes["phrases"])), sizes["embedding"], sizes["hidden"])
    language_models = [
        LanguageModel(LanguageModelConfig(**sizes[name]), words, styles, backward=name == "backward")
        for name in ("forward", "backward")
    ]
    networks = _networks(critic, editor, *language_models)
    networks.load_state_dict(read_tensors(folder / "networks.safetensors"))
    networks.to(device).eval()
    evidence = []
    for style in range(styles):
        arrays = read_tensors(folder / f"examples-{style}.safetensors")
        texts = read_table(folder / f"examples-{style}.parquet", EXAMPLES)["text"]
        concordance = Concordance(arrays["text"].numpy(), arrays["order"].numpy())
        evidence.append(Evidence(concordance, lambda number, texts=texts: texts[number].as_py()))  # type: ignore[misc]
    return GraftRewriter(lexicon, critic, editor, language_models, evidence, decoding)


def _networks(*networks: torch.nn.Module) -> torch.nn.Module:
    return torch.nn.ModuleDict(
        dict(zip(("critic", "editor", "forward_lm", "backward_lm"), networks, strict=True))
    )


def _write_lexicon(folder: Path, lexicon: Lexicon) -> None:
    words = {
        "word": lexicon.vocabulary.words,
        "count": lexicon.counts.numpy(),
        "weights": lexicon.weights.tolist(),
    }
    write_table(folder / "words.parquet", WORDS, words)
    write_tensors(folder / "vectors.safetensors", {"vectors": lexicon.vectors.half()})


def _read_lexicon(folder: Path) -> Lexicon:
    words = read_table(folder / "words.parquet", WORDS).to_pydict()
    vectors = read_tensors(folder / "vectors.safetensors")["vectors"].float()
    return Lexicon(
        Vocabulary(words["word"]), vectors, torch.tensor(words["weights"]), torch.tensor(words["count"])
    )


def _read_swaps(folder: Path, lexicon: Lexicon, corpus: Corpus) -> list[Swap]:
    return [
        Swap(
            corpus.styles.index(row["source"]),
            corpus.styles.index(row["target"]),
            lexicon.encode(row["old"].split()),
            lexicon.encode(row["new"].split()),
            row["probability"],
            row["contexts"],
        )
        for row in read_table(folder / "swaps.parquet", SWAPS).to_pylist()
    ]
