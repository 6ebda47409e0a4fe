"""What a method that trains nothing keeps of its corpus: how that is written, and the checker."""

import shutil
from collections import Counter
from pathlib import Path

from restyle.artifacts.disk import write_json
from restyle.artifacts.schemas.corpus import read_language
from restyle.nn.corpus import Corpus
from restyle.rewriting.sentences.masking import Masker
from restyle.text.languages import language_named, language_of

CHECKER, MASKER, STYLES = "checker", "script.json", "styles.json"


def write_files(corpus: Corpus, needs: Path, folder: Path) -> None:
    code, every = read_language(), (word for words in corpus.train.words for word in words)
    language = language_named(code) if code else language_of(Counter(every))
    write_json(folder / MASKER, Masker.of(corpus.train.texts, language).to_dict())
    write_json(folder / STYLES, corpus.styles)
    shutil.copytree(needs / CHECKER, folder / CHECKER, copy_function=shutil.copyfile)
