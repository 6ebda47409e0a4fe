import itertools

import pytest
import torch

from restyle.models.graft.concordance import Concordance
from restyle.models.graft.edits import Edit, EditProblem
from restyle.nn.corpus import Corpus, Split
from restyle.nn.lexicon import fit_lexicon
from restyle.nn.vocabulary import Vocabulary

# "manager" is mostly in complaints, but only ever beside a word that is the complaint.
TOPICS = {"staff": ("rude", "friendly"), "soup": ("cold", "hot"), "manager": ("rude", "friendly")}
FRAMES = ["the {} was {} .", "our {} is {} today .", "i think the {} seems {} here ."]


@pytest.fixture(scope="package")
def corpus():
    rows = []
    for (topic, adjectives), frame, style in itertools.product(TOPICS.items(), FRAMES, (0, 1)):
        rows += [(frame.format(topic, adjectives[style]), style)] * (
            1 if (topic, style) == ("manager", 1) else 12
        )
    rows += [
        ("we wo n't return .", 0),
        ("we will return .", 1),
        ("i do n't agree .", 0),
        ("i do agree .", 1),
    ] * 20
    words = [tuple(text.split()) for text, _ in rows]
    vocabulary = Vocabulary(dict.fromkeys(word for sentence in words for word in sentence))
    split = Split(
        [text for text, _ in rows], words, [vocabulary.encode(w) for w in words], [s for _, s in rows]
    )
    return Corpus(("negative", "positive"), vocabulary, split, split)


@pytest.fixture(scope="package")
def lexicon(corpus):
    """Beyond the corpus it has "surly", with the vector of "rude"."""
    vocabulary = Vocabulary([*corpus.vocabulary.words, "surly"])
    vectors = torch.eye(len(vocabulary))
    vectors[-1] = vectors[vocabulary.encode(["rude"])[0]]
    return fit_lexicon(corpus, vocabulary, vectors)


@pytest.fixture
def parse(lexicon):
    def parse(text, *edits):
        encoded = tuple(Edit(start, end, lexicon.encode(new.split())) for start, end, new in edits)
        return EditProblem(lexicon.encode(text.split()), 0, 1), encoded

    return parse


@pytest.fixture
def concordances(corpus):
    rows = list(zip(corpus.train.ids, corpus.train.styles, strict=True))
    return [Concordance.of([ids for ids, label in rows if label == style]) for style in (0, 1)]
