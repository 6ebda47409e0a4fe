"""Pools and indexes on disk. The BM25 engines are slow to import, so each is imported where it is needed."""

from pathlib import Path

from restyle.artifacts.disk import read_json, write_json
from restyle.artifacts.tensors import read_tensors, write_tensors
from restyle.models.tsst.config import RetrievalConfig
from restyle.models.tsst.encoder import Encoder
from restyle.models.tsst.retrieval.dense import DenseRetriever
from restyle.models.tsst.retrieval.random_samples import RandomRetriever
from restyle.models.tsst.retrieval.samples import Pool, Retriever
from restyle.models.tsst.retrieval.sparse import SparseRetriever, documents
from restyle.nn.vocabulary import Vocabulary

_TEXTS, _IDS, _VECTORS = "pool.json", "pool.safetensors", "dense.safetensors"


def read_pool(folder: Path) -> Pool:
    return Pool(ids=read_tensors(folder / _IDS)["ids"], **read_json(folder / _TEXTS))


def save_retriever(folder: Path, pool: Pool, retriever: Retriever | None = None) -> None:
    """Write the pool, and the dense index if there is one."""
    write_json(folder / _TEXTS, {"starts": pool.starts, "texts": pool.texts})
    write_tensors(folder / _IDS, {"ids": pool.ids})
    if isinstance(retriever, DenseRetriever):
        write_tensors(folder / _VECTORS, {"vectors": retriever.vectors.half()})


def write_index(
    folder: Path, config: RetrievalConfig, pool: Pool, vocabulary: Vocabulary, encoder: Encoder
) -> None:
    """Write all that training retrieves from."""
    save_retriever(folder, pool, DenseRetriever(pool, encoder) if config.retriever == "dense" else None)
    for style in pool.styles if config.retriever == "sparse" else ():
        sentences, place = documents(pool, vocabulary, style), _bm25_folder(folder, config, style)
        if config.bm25.engine == "lucene":
            from restyle.models.tsst.retrieval.lucene import write_lucene_index

            write_lucene_index(place, sentences)
        else:
            from restyle.models.tsst.retrieval.bm25s_index import Bm25sIndex

            Bm25sIndex.build(sentences, config.bm25).save(place)


def open_index(
    folder: Path, config: RetrievalConfig, pool: Pool, vocabulary: Vocabulary, encoder: Encoder, seed: int
) -> Retriever:
    """The retriever for training, from what `write_index` wrote."""
    if config.retriever != "sparse":
        return open_saved(folder, config, pool, vocabulary, encoder, seed)
    places = [_bm25_folder(folder, config, style) for style in pool.styles]
    if config.bm25.engine == "lucene":
        from restyle.models.tsst.retrieval.lucene import LuceneIndex

        return SparseRetriever(pool, vocabulary, [LuceneIndex(place, config.bm25) for place in places])
    from restyle.models.tsst.retrieval.bm25s_index import Bm25sIndex

    return SparseRetriever(pool, vocabulary, [Bm25sIndex.load(place) for place in places])


def open_saved(
    folder: Path, config: RetrievalConfig, pool: Pool, vocabulary: Vocabulary, encoder: Encoder, seed: int
) -> Retriever:
    """A trained model's retriever. BM25 is indexed afresh in bm25s, whichever engine it trained with."""
    if config.retriever == "dense":
        return DenseRetriever(pool, encoder, read_tensors(folder / _VECTORS)["vectors"])
    if config.retriever == "random":
        return RandomRetriever(pool, seed)
    from restyle.models.tsst.retrieval.bm25s_index import Bm25sIndex

    indexes = [Bm25sIndex.build(documents(pool, vocabulary, style), config.bm25) for style in pool.styles]
    return SparseRetriever(pool, vocabulary, indexes)


def _bm25_folder(folder: Path, config: RetrievalConfig, style: int) -> Path:
    return folder / f"{config.bm25.engine}-{style}"
