"""What a method that writes sentences keeps of its corpus: how that is written, and what judges it."""

import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from restyle.artifacts.disk import write_json
from restyle.artifacts.schemas.corpus import read_language
from restyle.artifacts.schemas.pairs import Pair
from restyle.nn.corpus import Corpus
from restyle.quality.encoder import knows_styles
from restyle.quality.profile import Profile
from restyle.rewriting.folder import write_profiles
from restyle.rewriting.sentences.masking import Masker
from restyle.text.languages import language_named, language_of

CHECKER, MASKER, STYLES = "checker", "script.json", "styles.json"

_SENTENCES_A_PAIR = 4  # with fewer, the corpus is little more than the sides of its pairs


def write_files(
    corpus: Corpus, needs: Path, folder: Path, pairs: Sequence[Pair] | None = None, given: int = 0
) -> dict[str, Profile]:
    """With `pairs` into each target, of which the user gave so many, it writes and returns their profiles.

    There are none if the checker has earned their place: on held-out sentences, of a labelled corpus.
    """
    code, every = read_language(), (word for words in corpus.train.words for word in words)
    language = language_named(code) if code else language_of(Counter(every))
    write_json(folder / MASKER, Masker.of(corpus.train.texts, language).to_dict())
    write_json(folder / STYLES, corpus.styles)
    shutil.copytree(needs / CHECKER, folder / CHECKER, copy_function=shutil.copyfile)
    is_labelled = len(corpus.train) >= _SENTENCES_A_PAIR * given
    if pairs is None or (is_labelled and knows_styles(needs / CHECKER)):
        return {}
    examples = {style: [pair[:2] for pair in pairs if pair.target == style] for style in corpus.targets}
    write_profiles(
        folder, profiles := {style: Profile.of(each, language) for style, each in examples.items()}
    )
    return profiles
