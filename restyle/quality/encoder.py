"""The checker's sentence encoder: its trained network and word statistics, and their files."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from restyle.artifacts.disk import read_json, write_json
from restyle.artifacts.tensors import read_tensors, write_tensors
from restyle.nn.batching import alike_in_length, device_of, padded
from restyle.nn.corpus import Corpus
from restyle.nn.lexicon import Lexicon, rows_by_style
from restyle.nn.vocabulary import BOS, EOS, UNK, Vocabulary
from restyle.quality.network import EncoderNetwork
from restyle.quality.phrases import Phrases
from restyle.text.wording import Wording
from restyle.text.words import Words

# Words that no tokeniser gives. They follow a sentence's own, so that a style of capitals can be read too.
CAPITAL, SHOUT = CASE_MARKS = ("<a capital>", "<a shout>")

_SHOUTED = re.compile(r"\b[A-Z]{2,}\b")
_BETWEEN_EVERYDAY_WORDS = re.compile(r"(?<=\+)-+(?=\+)")
WORDS, TENSORS, PHRASES = "words.json", "checker.safetensors", "phrases-{}.safetensors"
_ACCURACY, _SMALL_START = "accuracy.json", "small-start.json"
_LEAST_ACCURACY = 0.85  # on dev. At 0.8, its opinion of a rewrite's style was no better than a guess
_WORDS_IN_A_BATCH = 2000
_STYLE_THRESHOLD = (1.5, 2.3)  # log-odds, at least and at most
_ENOUGH_WORDS = 20_000  # about 2,000 sentences
_EVERYDAY = 7.5  # nats of surprisal: a word in 1,800


class Encoding(NamedTuple):
    ids: list[int]  # of its words, and then of any marks
    error_logits: list[float]  # at each of those, and at the end
    total_error_logit: float  # their log-sum-exp
    logits: list[float]  # a style each
    embedding: np.ndarray  # of length 1
    is_familiar: bool


def case_marks(text: str) -> Words:
    return (CAPITAL,) * text[:1].isupper() + (SHOUT,) * bool(_SHOUTED.search(text))


def write_encoder(folder: Path, encoder: EncoderNetwork, lexicon: Lexicon) -> None:
    write_json(folder / WORDS, lexicon.vocabulary.words)
    tensors = {
        **encoder.state_dict(),
        "leans": lexicon.weights,
        "surprisal": torch.from_numpy(lexicon.surprisal),
    }
    write_tensors(folder / TENSORS, {name: tensor.half() for name, tensor in tensors.items()})


def write_phrases(folder: Path, corpus: Corpus, vocabulary: Vocabulary) -> None:
    for style, rows in enumerate(rows_by_style(corpus)):
        sentences = [vocabulary.encode(corpus.train.words[row]) for row in rows]
        save_phrases(folder / PHRASES.format(style), Phrases.of(sentences))


def save_phrases(path: Path, phrases: Phrases) -> None:
    arrays = {"hashes": phrases.hashes, "counts": phrases.counts}
    arrays |= {"forgotten": np.asarray(phrases.forgotten)} if phrases.forgotten else {}
    write_tensors(path, {name: torch.from_numpy(array) for name, array in arrays.items()})


def read_phrases(path: Path) -> Phrases:
    return Phrases(**{name: tensor.numpy() for name, tensor in read_tensors(path).items()})


def write_accuracy(folder: Path, sentences: Sequence[Wording], styles: Sequence[int]) -> None:
    """Of the encoder in the folder, on sentences that it did not learn from."""
    encodings = SentenceEncoder(folder, torch.device("cpu")).encode(sentences)
    found = [np.argmax(encodings[sentence].logits) for sentence in sentences]
    write_json(folder / _ACCURACY, round(float(np.mean(np.equal(found, styles))), 3))


def mark_small_start(folder: Path) -> None:
    """It learnt from too little to say what is unusual, and from its teacher what a style is."""
    write_json(folder / _SMALL_START, True)


def knows_styles(folder: Path) -> bool:
    measured = folder / _ACCURACY  # an older folder has none
    is_accurate = not measured.exists() or read_json(measured) >= _LEAST_ACCURACY
    return is_accurate and not (folder / _SMALL_START).exists()


class SentenceEncoder:
    def __init__(self, folder: Path, device: torch.device) -> None:
        tensors = {name: tensor.float() for name, tensor in read_tensors(folder / TENSORS).items()}
        self.vocabulary = Vocabulary(read_json(folder / WORDS))
        self.style_weights, surprisal = tensors.pop("leans").numpy(), tensors.pop("surprisal").numpy()
        self.is_cased = CAPITAL in self.vocabulary  # only if its corpus had capitals
        self.surprisal = surprisal.tolist()
        self._shares = np.exp(-surprisal)
        self.style_log_odds = cache(self._style_log_odds)
        self.style_threshold = cache(self._style_threshold)
        is_small_start = (folder / _SMALL_START).exists()
        is_word = np.array([word[0].isalpha() for word in self.vocabulary.words])
        self._familiarity = (
            is_word * ((surprisal < _EVERYDAY) * 1 - (surprisal == surprisal.max()) * (not is_small_start))
        ).tolist()
        self._familiarity[UNK] = -1
        self.phrases = [
            read_phrases(folder / PHRASES.format(style)) for style in range(self.style_weights.shape[1])
        ]
        self.is_well_read = sum(phrases.words for phrases in self.phrases) >= _ENOUGH_WORDS
        self.knows_styles = knows_styles(folder)
        table = nn.Embedding.from_pretrained(tensors["embedding.weight"])
        self._network = EncoderNetwork(table, table.embedding_dim, self.style_weights.shape[1])
        self._network.load_state_dict(tensors)
        self._network.to(device).eval()

    def _style_log_odds(self, style: int, other: int) -> list[float]:
        """The log-odds that each word adds for one style against another."""
        return (self.style_weights[:, style] - self.style_weights[:, other]).tolist()

    def _style_threshold(self, style: int, other: int) -> float:
        """The log-odds from which a word carries the style. They are lower if all its words are weak."""
        high = np.quantile(
            self.style_log_odds(style, other), 0.98, weights=self._shares, method="inverted_cdf"
        )
        return float(np.clip(0.65 * high, *_STYLE_THRESHOLD))

    @torch.no_grad()
    def encode(self, sentences: Sequence[Wording]) -> dict[Wording, Encoding]:
        ids = [self._ids(sentence) for sentence in sentences]
        framed, found = [(BOS, *row, EOS) for row in ids], {}
        for rows in alike_in_length(framed, _WORDS_IN_A_BATCH):
            batch = padded([framed[row] for row in rows], device_of(self._network))
            error_logits, style_logits, embeddings = (part.cpu() for part in self._network(*batch))
            columns = (
                error_logits[:, 1:].tolist(),
                error_logits.logsumexp(1).tolist(),
                style_logits.tolist(),
                nn.functional.normalize(embeddings).numpy(),
            )
            for row, errors, total, logits, embedding in zip(rows, *columns, strict=True):
                is_familiar = self.is_familiar(sentences[row])
                found[sentences[row]] = Encoding(ids[row], errors, total, logits, embedding, is_familiar)
        return found

    def style_logits(self, sentences: Sequence[Wording]) -> Tensor:
        encodings = self.encode(sentences)
        return torch.tensor([encodings[sentence].logits for sentence in sentences])

    def _ids(self, sentence: Wording) -> list[int]:
        marks = case_marks(sentence.text) if self.is_cased else ()
        return self.vocabulary.encode(sentence.words + marks)

    def is_foreign(self, words: Sequence[str]) -> bool:
        """Whether half of the words are unknown to it, and none is an everyday word or has a style."""
        ids = list(self.vocabulary.encode(words))
        if 2 * ids.count(UNK) < len(ids) or any(self._familiarity[word] > 0 for word in ids):
            return False
        return not any(self._have_style(ids))

    def is_familiar(self, sentence: Wording) -> bool:
        """Whether its words that the corpus uses all the time are no fewer than those that it never does."""
        ids = list(self.vocabulary.encode(sentence.words))
        counts = [self._familiarity[word] for word in ids]
        if sum(counts) >= 0:
            return True
        # Names do not count against it, as long as there are other words.
        words = [(sentence.text[start], count) for start, count in zip(sentence.starts, counts, strict=False)]
        plain = [count for initial, count in words if initial.isalpha() and not initial.isupper()]
        capitals = [count for initial, count in words if initial.isupper()]
        # Unknown words between two everyday ones that have no style are a single thing, such as a dish.
        signs = "".join(
            "0" if has_style else "0+-"[count]
            for (initial, count), has_style in zip(words, self._have_style(ids), strict=False)
            if initial.isalpha()
        )
        spared = sum(len(run) - 1 for run in _BETWEEN_EVERYDAY_WORDS.findall(signs))
        return sum(plain) + spared + (capitals.count(1) if plain else sum(capitals)) >= 0

    def _have_style(self, ids: list[int]) -> list[bool]:
        return (np.ptp(self.style_weights[ids], axis=1) >= _STYLE_THRESHOLD[0]).tolist()
