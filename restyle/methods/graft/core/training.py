"""Graft's two stages: mining swaps, and training on them."""

from pathlib import Path

import torch

from restyle.methods.graft.core.files import EXAMPLES, SWAPS, read_lexicon, saved_networks, write_lexicon
from restyle.methods.word_vectors import vectors_for
from restyle.models.common.corpus import Corpus
from restyle.models.common.lexicon import Lexicon, fit_lexicon
from restyle.models.common.loop import Run
from restyle.models.common.pretraining import Pretrained
from restyle.models.graft.core import training
from restyle.models.graft.core.config import Config
from restyle.models.graft.core.edits import Swap
from restyle.models.graft.core.given import Lesson, WordPair, lessons_of, with_swaps_of
from restyle.models.graft.core.mining import mine_swaps
from restyle.models.words import MAX_WORDS
from restyle.storage.disk import write_json
from restyle.storage.parquet import read_table, write_table
from restyle.storage.tensors import write_tensors
from restyle.text.tokens import words
from restyle.workspace import layout
from restyle.workspace.schemas.pairs import both_ways, read_pairs


def index(config: Config, corpus: Corpus, pretrained: Pretrained, run: Run, folder: Path) -> None:
    vocabulary, vectors = vectors_for(corpus, config.vectors, config.general_words, run.device)
    print("graft: weighing words and mining phrase swaps", flush=True)
    lexicon = fit_lexicon(corpus, vocabulary, vectors)
    write_lexicon(folder, lexicon)
    rows = [
        swap._asdict()
        | {"source": corpus.styles[swap.source], "target": corpus.styles[swap.target]}
        | {"old": " ".join(vocabulary.decode(swap.old)), "new": " ".join(vocabulary.decode(swap.new))}
        for swap in with_swaps_of(_given(corpus, lexicon), list(mine_swaps(corpus, lexicon)))
    ]
    write_table(folder / "swaps.parquet", SWAPS, rows)


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    lexicon = read_lexicon(index)
    swaps = _read_swaps(index, lexicon, corpus)
    trained = training.train(config, corpus, pretrained, lexicon, swaps, run, _given(corpus, lexicon))
    write_lexicon(folder, lexicon)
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
    networks = saved_networks(trained.critic, trained.editor, pretrained.forward_lm, pretrained.backward_lm)
    write_tensors(folder / "networks.safetensors", networks.state_dict())
    for style, (concordance, texts) in enumerate(zip(trained.concordances, trained.texts, strict=True)):
        arrays = {"text": torch.from_numpy(concordance.text), "order": torch.from_numpy(concordance.order)}
        write_tensors(folder / f"examples-{style}.safetensors", arrays)
        write_table(folder / f"examples-{style}.parquet", EXAMPLES, {"text": texts})


def _given(corpus: Corpus, lexicon: Lexicon) -> list[Lesson]:
    pairs = both_ways(read_pairs(layout.NEEDS / "graft" / layout.GIVEN_PAIRS.name), corpus.targets)
    number = corpus.styles.index
    worded = (WordPair(words(p.source), words(p.output), number(p.style), number(p.target)) for p in pairs)
    return list(lessons_of((own for own in worded if 0 < len(own.old) <= MAX_WORDS), lexicon))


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
