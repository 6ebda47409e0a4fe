"""Recast's training: fine-tuning on the pairs, and then rounds of self-training."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import torch

from restyle.artifacts import layout
from restyle.artifacts.disk import write_json
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import SENTENCES, read_language
from restyle.artifacts.schemas.pairs import STUDENT, Pair, both_ways, read_pairs, write_pairs
from restyle.artifacts.tensors import write_tensors
from restyle.distillation.pair_filter import PairFilter
from restyle.errors import RestyleError
from restyle.models.recast import files
from restyle.models.recast.config import Config
from restyle.models.recast.data import examples_of, shortlist_of
from restyle.models.recast.encoding import Encoder
from restyle.models.recast.fine_tune import fine_tune
from restyle.models.recast.lora import adapt, merge_into
from restyle.models.recast.method import Decoding
from restyle.models.recast.model import Student, student_of
from restyle.models.recast.rewriter import Recast
from restyle.models.recast.self_training import pseudo_label
from restyle.models.recast.style_classifier import fit_style_weights, train_style_classifier
from restyle.nn.corpus import Corpus
from restyle.nn.lexicon import usable_rows
from restyle.nn.loop import Run
from restyle.nn.pretraining import Pretrained
from restyle.nn.quantization import fastest_format
from restyle.nn.seq2seq import load_seq2seq
from restyle.rewriting.sentences.masking import Masker
from restyle.runtime.hub import first_line
from restyle.settings import Budget
from restyle.text.counting import lexicon_of
from restyle.text.languages.neutral import Language
from restyle.text.tokens import words

_NEEDS = layout.NEEDS / "recast"
_SEARCH = Decoding(beam=4, margin=2.0, style=1.0, steer=0.5)  # in self-training, whatever `decoding` says


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    pairs = [pair for pair in read_pairs(_NEEDS / layout.PAIRS.name) if pair.kept or pair.origin == STUDENT]
    if missing := set(corpus.targets) - {pair.target for pair in both_ways(pairs, corpus.targets)}:
        raise RestyleError(
            f"recast has no pair to learn {min(missing)!r} from; {layout.PAIRS} says why each was dropped. "
            "Give it pairs, or teacher.examples and teacher.describe, or leave that style out of data.to."
        )
    lexicon = lexicon_of(read_table(layout.TRAIN, SENTENCES), corpus.styles, read_language())
    recast = _before_fine_tuning(config, corpus, lexicon.language, pairs, run)
    torch.manual_seed(run.seed_for("adapters"))
    adapters = adapt(recast.student.model, config.rank, fastest_format(run.device))

    pair_filter = PairFilter(
        _NEEDS / layout.CHECKER.name, _NEEDS / layout.HELD_OUT.name, corpus.styles, lexicon.language
    )

    def fine_tuned(recast: Recast, pairs: Sequence[Pair], budget: Budget, phase: str) -> Recast:
        examples, finest = (
            examples_of(chosen, corpus.styles, recast.masker, recast.encoder, run.seed_for(phase))
            for chosen in (both_ways(pairs, corpus.targets), pair_filter.finest(pairs, corpus.targets))
        )
        shortlist = sorted(
            {*recast.shortlist, *shortlist_of(examples, recast.encoder, config.general_tokens)}
        )
        fine_tune(recast.student, adapters, examples, finest, shortlist, budget, run, phase)
        return replace(recast, shortlist=shortlist)

    recast = fine_tuned(recast, pairs, config.budget, "pairs")
    for number in range(1, config.rounds + 1):
        new = pseudo_label(
            recast, pair_filter, corpus, lexicon, pairs, config.sentences, run, f"round {number}"
        )
        if not any(pair.kept for pair in new):
            break
        pairs += new
        recast = fine_tuned(recast, pairs, config.revision, f"revision {number}")
    _save(recast, config, corpus.styles, pairs, folder)


def _before_fine_tuning(
    config: Config, corpus: Corpus, language: Language, pairs: Sequence[Pair], run: Run
) -> Recast:
    """The base model, with all that is learnt from the labels."""
    train, rows = corpus.train, usable_rows(corpus)
    masker = Masker.of(train.texts, language)
    model, tokenizer = load_seq2seq(config.base)
    student = _checked_student(config.base, model, tokenizer, run.device)
    encoder, embeddings = Encoder(tokenizer, corpus.styles), model.get_input_embeddings().weight.detach()
    sentences = encoder.bare([f" {masker.plainly(train.texts[row])}" for row in rows])
    styles = [train.styles[row] for row in rows]
    style_classifier = train_style_classifier(config.critic, embeddings, sentences, styles, run)
    style_weights = fit_style_weights(len(embeddings), sentences, styles)
    return Recast(
        student,
        style_classifier,
        encoder,
        masker,
        [student.ends.closing],
        style_weights,
        _ordinary(pairs, masker),
        _SEARCH,
    )


def _checked_student(name: str, model: Any, tokenizer: Any, device: torch.device) -> Student:
    """A student copies its source's tokens, and loses its output layer. Not every model allows both."""
    refusal = f"recast cannot use {name} as its base"
    if getattr(tokenizer, "separate_vocabs", False):
        raise RestyleError(f"{refusal}: it reads one vocabulary and writes another")
    try:
        student = student_of(model, tokenizer, device)
        with torch.no_grad():
            student.states_for([[student.ends.closing]], [[]])
    except (AttributeError, RuntimeError, TypeError, ValueError) as error:
        raise RestyleError(f"{refusal}: it is not built as BART and T5 are ({first_line(error)})") from error
    return student


def _save(recast: Recast, config: Config, styles: Sequence[str], pairs: Sequence[Pair], folder: Path) -> None:
    plain, tokenizer = load_seq2seq(config.base)
    merge_into(plain, recast.student.model)
    plain.half().save_pretrained(folder / files.NETWORK)
    tokenizer.save_pretrained(folder / files.NETWORK)
    tensors = recast.style_classifier.state_dict() | {"leans": recast.style_weights}
    write_tensors(folder / files.STYLE_CLASSIFIER, {name: tensor.half() for name, tensor in tensors.items()})
    write_pairs(folder / files.PAIRS, pairs)
    settings = {
        "styles": styles,
        "script": recast.masker.to_dict(),
        "critic": config.critic.model_dump(),
        "shortlist": recast.shortlist,
        "ordinary": sorted(recast.ordinary),
    }
    write_json(folder / files.SETTINGS, settings)


def _ordinary(pairs: Sequence[Pair], masker: Masker) -> frozenset[str]:
    """Words that the pairs write in lower case more often than, inside a sentence, with a capital."""
    if not masker.cased:
        return frozenset()
    lower: Counter[str] = Counter()
    for text in (text for pair in pairs if pair.kept for text in (pair.source, pair.output)):
        for before, spelling in pairwise([".", *text.split()]):
            if spelling.islower():
                lower.update(words(spelling))
            elif spelling.istitle() and before[-1].isalnum():
                lower.subtract(words(spelling))
    return frozenset(+lower)
