"""Graft's two stages: `index` weighs words and mines swaps, and `train` self-trains the editor on them."""

from collections.abc import Iterable
from pathlib import Path

import torch

from restyle.artifacts import layout
from restyle.artifacts.disk import write_json
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import read_language
from restyle.artifacts.schemas.pairs import Pair, both_ways, read_pairs
from restyle.artifacts.tensors import write_tensors
from restyle.models.graft import files
from restyle.models.graft.concordance import Concordance
from restyle.models.graft.config import Config
from restyle.models.graft.edits import Example, Swap
from restyle.models.graft.given_pairs import (
    WordPair,
    examples_of,
    replacements_in,
    with_swaps_of,
    word_by_word,
)
from restyle.models.graft.mining import mine_swaps
from restyle.models.graft.model import build_style_classifier
from restyle.models.graft.scoring import Scorer
from restyle.models.graft.self_training import self_train
from restyle.nn.classifier import AttentionClassifier
from restyle.nn.config import ClassifierConfig
from restyle.nn.corpus import Corpus
from restyle.nn.lexicon import Lexicon, fit_lexicon, rows_by_style
from restyle.nn.lexicon_files import read_lexicon, write_lexicon
from restyle.nn.loop import Run
from restyle.nn.pretraining import Pretrained, fit_classifier
from restyle.nn.word_vectors import vectors_for
from restyle.text.languages import language_named
from restyle.text.languages.neutral import Language
from restyle.text.sentences import sentences_of
from restyle.text.words import MAX_WORDS, Words


def index(config: Config, corpus: Corpus, pretrained: Pretrained, run: Run, folder: Path) -> None:
    vocabulary, vectors = vectors_for(corpus, config.vectors, config.general_words, run.device)
    print("graft: weighing words and mining phrase swaps", flush=True)
    lexicon = fit_lexicon(corpus, vocabulary, vectors)
    write_lexicon(folder, lexicon)
    rows = [
        swap._asdict()
        | {"source": corpus.styles[swap.source], "target": corpus.styles[swap.target]}
        | {"old": " ".join(vocabulary.decode(swap.old)), "new": " ".join(vocabulary.decode(swap.new))}
        for swap in with_swaps_of(_given_examples(config, corpus, lexicon), list(mine_swaps(corpus, lexicon)))
    ]
    write_table(folder / "swaps.parquet", files.SWAPS, rows)


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    lexicon = read_lexicon(index)
    swaps = _read_swaps(index, lexicon, corpus)
    given = _given_examples(config, corpus, lexicon)
    rows = rows_by_style(corpus)
    sentences = [[lexicon.encode(corpus.train.words[row]) for row in style_rows] for style_rows in rows]
    concordances = list(map(Concordance.of, sentences))
    classifier = _train_style_classifier(config.critic, lexicon, corpus, run)
    language_models = [pretrained.forward_lm, pretrained.backward_lm]
    scorer = Scorer(lexicon, classifier.logits, language_models, concordances)
    editor = self_train(config, corpus, lexicon, sentences, concordances, scorer, swaps, given, run)

    write_lexicon(folder, lexicon)
    description = {
        "corpus_words": len(corpus.vocabulary),
        "embedding": config.embedding,
        "hidden": config.hidden,
        "critic": config.critic.model_dump(),
        "forward": pretrained.config.forward.model_dump(),
        "backward": pretrained.config.backward.model_dump(),
        "phrases": editor.phrases,
    }
    description |= {"replacements": replacements_in(given)} if config.from_pairs else {}
    write_json(folder / files.DESCRIPTION, description)
    networks = files.saved_networks(classifier, editor, *language_models)
    write_tensors(folder / files.NETWORKS, networks.state_dict())
    for style, concordance in enumerate(concordances):
        arrays = {"text": torch.from_numpy(concordance.text), "order": torch.from_numpy(concordance.order)}
        write_tensors(folder / files.CONCORDANCE.format(style), arrays)
        texts = [corpus.train.texts[row] for row in rows[style]]
        write_table(folder / files.TEXTS.format(style), files.EXAMPLES, {"text": texts})


def _train_style_classifier(
    config: ClassifierConfig, lexicon: Lexicon, corpus: Corpus, run: Run
) -> AttentionClassifier:
    torch.manual_seed(run.seed_for("critic"))
    classifier = build_style_classifier(config, lexicon, len(corpus.vocabulary))
    train, dev = (list(map(lexicon.encode, split.words)) for split in (corpus.train, corpus.dev))
    seed = run.seed_for("critic batches")
    fit_classifier(classifier, config, train, corpus.train.styles, run, "critic", seed)
    accuracy = classifier.accuracy(dev, corpus.dev.styles)
    run.log("critic", config.budget.steps_for(len(train)), {"dev accuracy": accuracy})
    return classifier


def _given_examples(config: Config, corpus: Corpus, lexicon: Lexicon) -> list[Example]:
    pairs = both_ways(read_pairs(layout.NEEDS / "graft" / layout.GIVEN_PAIRS.name), corpus.targets)
    number, language = corpus.styles.index, language_named(read_language())
    word_pairs = (
        WordPair(old, new, number(pair.style), number(pair.target))
        for pair in pairs
        for old, new in _word_pairs(pair, language, by_sentence=config.from_pairs is not None)
    )
    examples = examples_of((pair for pair in word_pairs if 0 < len(pair.old) <= MAX_WORDS), lexicon)
    return [(problem, word_by_word(edits) if config.from_pairs else edits) for problem, edits in examples]


def _word_pairs(pair: Pair, language: Language, *, by_sentence: bool) -> Iterable[tuple[Words, Words]]:
    """Sentences are matched only if the two sides have as many."""
    old, new = (
        [tuple(token.word for token in tokens) for tokens in sentences_of(text, language)]
        for text in (pair.source, pair.output)
    )
    return (
        zip(old, new, strict=True) if by_sentence and len(old) == len(new) else [(sum(old, ()), sum(new, ()))]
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
        for row in read_table(folder / "swaps.parquet", files.SWAPS).to_pylist()
    ]
