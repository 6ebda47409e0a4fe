"""Methods that do as a test says, or their worst."""

import random
import re

import torch
from fake_model import model_of
from promises import MARKS, PLAIN, SPECIAL

from restyle import Edit
from restyle.method import Candidate
from restyle.rewriting.sentences.adapter import Generating
from restyle.rewriting.sentences.masking import Masker
from restyle.text.languages import ENGLISH
from restyle.text.words import Draft, WordEdit


class Offering:
    long_sentences = False

    def __init__(self, *offers):
        self.offers, self.passages, self.read = offers, [], []

    def style_logits(self, sentences):
        self.read += [sentence.text for sentence in sentences]
        return torch.tensor([[0.0, 1.0]] * len(sentences))

    def rewrite(self, passages, strength):
        self.passages += passages
        offers = [[offer(p.text) if callable(offer) else offer for offer in self.offers] for p in passages]
        return [
            [Candidate(offer) if isinstance(offer, str) else offer for offer in n_best] for n_best in offers
        ]


class Given:
    """Edits the first sentence. `old>new` replaces the first `old`; `^` and `$` are the two ends."""

    def __init__(self, changes):
        self.changes = changes

    def style_logits(self, sentences):
        return torch.zeros(len(sentences), 2)

    def rewrite(self, requests, strength):
        edits = tuple(self.edit(requests[0].words, change) for change in self.changes)
        return [Draft(edits), *[Draft()] * (len(requests) - 1)]

    def edit(self, words, change):
        old, new = (tuple(side.split()) for side in change.split(">", 1))
        if old in (("^",), ("$",)):
            start = end = 0 if old == ("^",) else len(words)
        else:
            start = next(i for i in range(len(words)) if words[i : i + len(old)] == old)
            end = start + len(old)
        return WordEdit(start, end, new, (change,))


class Hostile:
    """Pays no heed to locks, order, ranges or special tokens."""

    def style_logits(self, sentences):
        return torch.tensor([[random.Random(repr(words)).uniform(-2, 4), 0.0] for words in sentences])

    def rewrite(self, requests, strength):
        return [
            Draft(tuple(self.edits(request, random.Random(repr((request, strength))))))
            for request in requests
        ]

    def edits(self, request, rng):
        for _ in range(rng.randint(0, 6)):
            start = rng.randint(-1, len(request.words) + 1)
            new = rng.choices(PLAIN + MARKS * 2 + SPECIAL, k=rng.randint(0, 2))
            yield WordEdit(start, start + rng.randint(-1, 3), tuple(new))


class Overwriting:
    """Puts `good` for every word that is not locked."""

    def style_logits(self, sentences):
        return torch.tensor([[1.0, 0.0]] * len(sentences))

    def rewrite(self, requests, strength):
        return [Draft(tuple(self.edits(request))) for request in requests]

    def edits(self, request):
        for place, (word, locked) in enumerate(zip(request.words, request.locked, strict=True)):
            if word.isalpha() and not locked:
                yield WordEdit(place, place + 1, ("good",))


def prompted(answer, cased=True):
    """A model whose teacher gives `answer(what it is shown)`."""

    class Unchecked(Generating):
        style_logits = Overwriting.style_logits

    def write(direction, sentences):
        return [[Candidate(answer(sentence))] for sentence in sentences]

    return model_of(Unchecked(write, Masker(ENGLISH, cased, tokenised=False), encoder=None))


class Reckless:
    """Rewrites whole sentences, and loses, doubles, moves, shouts or makes up any part of them."""

    long_sentences = False

    def style_logits(self, sentences):
        return Hostile().style_logits([sentence.text for sentence in sentences])

    def rewrite(self, passages, strength):
        return [
            [self.candidate(p.text, random.Random(f"{p.text} {strength} {n}")) for n in range(3)]
            for p in passages
        ]

    def candidate(self, text, rng):
        parts = re.split(r"(\W)", text)
        for _ in range(rng.randint(1, 3)):
            place, made_up = (
                rng.randrange(len(parts)),
                f" {rng.choice([*PLAIN, *SPECIAL[:5], *SPECIAL[7:]])} ",
            )
            parts[place] = rng.choice(["", "\n", parts[place].upper(), made_up, made_up, rng.choice(parts)])
        start = rng.randint(-1, len(text))
        return Candidate(
            "".join(parts), stretches=[Edit(start, start + 3, "a", "lie", ("why",))] * rng.randint(0, 2)
        )
