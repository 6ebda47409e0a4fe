"""Methods that do as a test says, or their worst."""

import random
import re

import torch
from promises import MARKS, PLAIN, SPECIAL

from restyle import Edit
from restyle.methods.protocol import Candidate
from restyle.models.words import Draft, WordEdit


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
        return [[Candidate(offer) if isinstance(offer, str) else offer for offer in own] for own in offers]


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
