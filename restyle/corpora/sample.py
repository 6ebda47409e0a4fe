"""The bundled sample: synthetic restaurant and hotel reviews, which no person wrote.

Every sentence is drawn in both styles at once. One side joins the corpus and the other becomes its reference,
so the training data has no pairs and the right rewrite is always known.
"""

import csv
import re
from pathlib import Path
from random import Random

from restyle.artifacts.schemas.corpus import Case
from restyle.corpora.dataset import Dataset, Origin, Sentence, opposite_cases, sentence_table
from restyle.text.tokens import words

STYLES = ("negative", "positive")

# Topic: (negative, positive). An adjective may have several opposites; the topic tells which is right.
ANTONYMS = {
    "staff": ("rude", "friendly"),
    "waiter": ("rude", "polite"),
    "manager": ("rude", "helpful"),
    "driver": ("rude", "courteous"),
    "soup": ("cold", "hot"),
    "welcome": ("cold", "warm"),
    "lobby": ("cold", "cozy"),
    "bread": ("stale", "fresh"),
    "chips": ("stale", "crunchy"),
    "croissants": ("stale", "flaky"),
    "chicken": ("dry", "juicy"),
    "cake": ("dry", "moist"),
    "risotto": ("dry", "creamy"),
    "food": ("bland", "delicious"),
    "curry": ("bland", "spicy"),
    "salad": ("bland", "tasty"),
    "decor": ("bland", "stylish"),
    "service": ("slow", "quick"),
    "wifi": ("slow", "fast"),
    "delivery": ("slow", "prompt"),
    "room": ("dirty", "clean"),
    "bathroom": ("dirty", "spotless"),
    "pool": ("dirty", "clear"),
    "bed": ("hard", "comfortable"),
    "pillows": ("hard", "soft"),
    "peaches": ("hard", "ripe"),
    "coffee": ("weak", "strong"),
    "broth": ("weak", "rich"),
    "portions": ("tiny", "generous"),
    "patio": ("tiny", "spacious"),
    "fries": ("soggy", "crispy"),
    "pancakes": ("soggy", "fluffy"),
    "steak": ("tough", "tender"),
    "prices": ("outrageous", "reasonable"),
    "street": ("noisy", "quiet"),
    "music": ("noisy", "relaxing"),
}
# Said of any topic.
GENERAL = (("awful", "great"), ("bad", "good"), ("terrible", "excellent"), ("horrible", "wonderful"))

_PLURAL = {"staff", "chips", "croissants", "pillows", "peaches", "portions", "fries", "pancakes", "prices"}
_SEED = 2019
_SIZES = {"test": 100, "dev": 300, "train": 4000}

# In a pattern, [this|that] is negative and positive.
_CLAUSES = {
    "the {topic}{place} {was} {very}[{bad}|{good}]": 52,
    "the {topic}{place} {was} {just}[{any_bad}|{any_good}]": 14,
    "the {topic}{place} {was}[n't|] {good}": 5,
    "the {topic}{place} {was}[ not|] {good}": 3,
    "the {topic} {was}[n't|] {any_good}": 4,
    "the {topic} {was} [always|never] {bad}": 2,
    "the {topic} {was} [{bad}|{good}] and [{any_bad}|{any_good}]": 4,
    "{we} found the {topic} {very}[{bad}|{good}]": 6,
    "{we} [hated|loved] the [{bad}|{good}] {topic}": 5,
    "{we} remember the [{any_bad}|{any_good}] [{bad}|{good}] {topic}": 5,
}
_SENTENCES = {
    "{opening}{clause}{when}": 60,
    "{opening}{clause} and {other}": 17,
    "{clause}, and {other}": 6,
    "{clause}, so {we} will [never|definitely] come back": 4,
    "[{any_bad}|{any_good}], [{bad}|{good}] {topic}{when}": 4,
    "{very}[{bad}|{good}] {topic}{when}": 4,
    "{we} paid ${price}{when} and it was[n't|] {any_good}": 3,
    "{we} came{when} and it was {just}[{any_bad}|{any_good}]": 2,
}
_FILLERS = {
    "opening": [""] * 8 + ["honestly, ", "overall, ", "as usual, ", "this time ", "I think ", "once again "],
    "very": [""] * 5 + ["very ", "really ", "so ", "quite ", "pretty "],
    "just": [""] * 4 + ["just ", "really "],
    "we": ["I", "we", "we", "my family", "our group"],
    "when": [""] * 7 + [" today", " last night", " on Sunday", " this morning", " on our visit", " again"],
    "place": [""] * 12 + [" here", " there", " at this place", " at {name}"],
}
_SYLLABLES = ["ba", "del", "fi", "ko", "lu", "mar", "no", "pe", "ri", "sa", "tor", "vi"]


def load_sample() -> Dataset:
    random = Random(_SEED)
    seen: set[tuple[str, ...]] = set()
    splits: dict[str, list[Case]] = {name: [] for name in _SIZES}
    # Interleaved, or the first split would use up the short sentences.
    turns = [name for name, size in _SIZES.items() for _ in range(size)]
    random.shuffle(turns)
    for name in turns:
        while seen.intersection(map(words, pair := _draw_pair(random))):
            pass
        seen.update(map(words, pair))
        side = len(splits[name]) % 2
        splits[name].append(Case(pair[side], STYLES[side], STYLES[1 - side], [pair[1 - side]]))
    train, dev = (
        sentence_table(Sentence(case.source, words(case.source), case.style) for case in splits[name])
        for name in ("train", "dev")
    )
    test_cases = sorted(splits["test"], key=lambda case: case.style)
    return Dataset(STYLES, train, dev, opposite_cases(dev, STYLES), test_cases, Origin(synthetic=True))


def write_sample_pairs(path: str, count: int = 200) -> None:
    """A table as a user would have one, from which ./quickstart trains recast."""
    random = Random(_SEED)
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([STYLES, *(_draw_pair(random) for _ in range(count))])


def _draw_pair(random: Random) -> list[str]:
    first, second = random.sample(list(ANTONYMS), 2)
    clause, other = _fill(_CLAUSES, first, random), _fill(_CLAUSES, second, random)
    pattern = _fill(_SENTENCES, first, random, clause=clause, other=other) + random.choice("....!")
    sides = (re.sub(r"\[(.*?)\|(.*?)]", side, pattern) for side in (r"\1", r"\2"))
    return [text[0].upper() + text[1:] for text in sides]


def _fill(patterns: dict[str, int], topic: str, random: Random, **slots: str) -> str:
    slots |= {slot: random.choice(choices) for slot, choices in _FILLERS.items()}
    # Made-up names are too rare for the vocabulary, so the networks meet unknown words.
    slots["place"] = slots["place"].format(name="".join(random.sample(_SYLLABLES, 3)).title())
    slots["bad"], slots["good"] = ANTONYMS[topic]
    slots["any_bad"], slots["any_good"] = random.choice(GENERAL)
    (pattern,) = random.choices(list(patterns), list(patterns.values()))
    was = "were" if topic in _PLURAL else "was"
    return pattern.format(topic=topic, was=was, price=random.randrange(8, 90), **slots)
