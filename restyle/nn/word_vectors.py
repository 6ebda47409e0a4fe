"""General knowledge of words, read once from a pretrained encoder, which a saved model then does without."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize

from restyle.nn.batching import map_by_length
from restyle.nn.corpus import Corpus
from restyle.nn.lexicon import extended_vocabulary
from restyle.nn.vocabulary import Vocabulary
from restyle.runtime.hub import from_pretrained
from restyle.runtime.progress import track

_DIMENSIONS = 192
_WORDS_AT_A_TIME = 2000
_MAX_PIECES = 12


def vectors_for(
    corpus: Corpus, name: str | None, general_words: int, device: torch.device
) -> tuple[Vocabulary, Tensor]:
    """The corpus's words and the model's commonest, with their vectors. Without a model, these are all 0."""
    if name is None:
        return corpus.vocabulary, torch.zeros(len(corpus.vocabulary), 1)
    model = WordVectors(name, device)
    vocabulary = extended_vocabulary(corpus, model.whole_words()[:general_words])
    return vocabulary, model.of(vocabulary.words)


class WordVectors:
    def __init__(self, name: str, device: torch.device) -> None:
        from transformers import AutoModel, AutoTokenizer

        self._tokenizer, self._device = from_pretrained(AutoTokenizer, name), device
        self._encoder = from_pretrained(AutoModel, name).to(device).eval()

    def whole_words(self) -> list[str]:
        """The model's own words. WordPiece lists them commonest first, after the single characters."""
        pieces = self._tokenizer.get_vocab()
        return [word for word in sorted(pieces, key=pieces.get) if word.isalpha() and len(word) > 2]

    @torch.no_grad()
    def of(self, words: Sequence[str]) -> Tensor:
        """[words, D] on the CPU. A word's encoding tells its meaning and its input embedding its grammar."""
        embedding = self._encoder.get_input_embeddings()

        def both(ids: Tensor) -> Tensor:
            encoded = self._encoder(input_ids=ids).last_hidden_state.mean(1)
            return torch.stack([encoded, embedding(ids[:, 1:-1]).mean(1).nan_to_num()], 1)

        pieces = self._tokenizer(list(words), truncation=True, max_length=_MAX_PIECES)["input_ids"]
        starts = range(0, len(words), _WORDS_AT_A_TIME)
        parts = [
            map_by_length(both, pieces[start : start + _WORDS_AT_A_TIME], self._device)
            for start in track(starts, "word vectors", len(starts))
        ]
        vectors = torch.cat(parts).cpu()
        vectors = normalize(vectors - vectors.mean(0), dim=2).flatten(1)
        axes = torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -_DIMENSIONS:]
        return normalize(vectors @ axes)
