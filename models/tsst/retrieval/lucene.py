"""BM25 in Lucene, through Pyserini, which needs Java 21."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from restyle.errors import RestyleError
from restyle.models.tsst.config import Bm25Config
from restyle.text.words import Words


def java_class(name: str) -> Any:
    try:
        from pyserini.pyclass import autoclass

        return autoclass(name)
    except Exception as error:  # an absent Java and an old one fail in many ways, some with a bare Exception
        cause = " ".join(str(error).split())[:200]
        raise RestyleError(
            f"Lucene needs restyle's `lucene` extra and Java 21 in JAVA_HOME ({cause}); "
            "install them, or set bm25.engine to bm25s"
        ) from error


def write_lucene_index(folder: Path, documents: Sequence[Words]) -> None:
    java_class("io.anserini.index.SimpleIndexer")  # so that what is missing is reported in one line
    from pyserini.index.lucene import LuceneIndexer

    indexer = LuceneIndexer(args=["-index", str(folder), "-pretokenized"], threads=1)
    # Lucene breaks ties by comparing ids as strings.
    width = len(str(len(documents)))
    for number, words in enumerate(documents):
        indexer.add_doc_dict({"id": f"{number:0{width}}", "contents": " ".join(words)})
    indexer.close()


class LuceneIndex:
    """Uses Anserini's searcher directly: importing Pyserini's wrapper is slow, and wants an OpenAI key."""

    def __init__(self, folder: Path, config: Bm25Config) -> None:
        # Any other analyser would stem the queries, though the documents were not.
        analyser = java_class("org.apache.lucene.analysis.core.WhitespaceAnalyzer")()
        self._searcher = java_class("io.anserini.search.SimpleSearcher")(str(folder), analyser)
        self._searcher.set_bm25(config.k1, config.b)

    def search(self, query: Words, count: int) -> list[tuple[int, float]]:
        return [(int(hit.docid), hit.score) for hit in self._searcher.search(" ".join(query), count)]
