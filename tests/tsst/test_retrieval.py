import random
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from math import log

import pytest
import torch
from pytest import approx

from restyle.errors import RestyleError
from restyle.models.tsst.config import Bm25Config
from restyle.models.tsst.encoder import Encoder
from restyle.models.tsst.padding import pad
from restyle.models.tsst.retrieval import dense
from restyle.models.tsst.retrieval.bm25s_index import Bm25sIndex
from restyle.models.tsst.retrieval.lucene import LuceneIndex, java_class, write_lucene_index
from restyle.models.tsst.retrieval.random_samples import RandomRetriever
from restyle.models.tsst.retrieval.samples import Samples, draw_pool
from restyle.models.tsst.retrieval.storage import open_index, read_pool, write_index
from restyle.nn.vocabulary import UNK
from restyle.workspace.doctor import _java_version

needs_lucene = pytest.mark.skipif(
    not find_spec("pyserini") or _java_version() < 21, reason="needs Pyserini and Java 21"
)
KINDS = ["dense", "random", "bm25s", pytest.param("lucene", marks=needs_lucene)]


def choice_of(kind):
    return (
        {"retriever": kind}
        if kind in ("dense", "random")
        else {"retriever": "sparse", "bm25": {"engine": kind}}
    )


@pytest.fixture(scope="module")
def encoder(corpus):
    torch.manual_seed(0)
    return Encoder(len(corpus.vocabulary), 16, 16)


@pytest.fixture(scope="module", params=KINDS)
def samples(request, config, corpus, pool, encoder, tmp_path_factory):
    """Each retriever, through its files."""
    settings, folder = config(**choice_of(request.param)), tmp_path_factory.mktemp("a b é")
    write_index(folder, settings, pool, corpus.vocabulary, encoder)
    stored = read_pool(folder)
    return Samples(stored, open_index(folder, settings, stored, corpus.vocabulary, encoder, seed=1), k=5)


def test_it_gives_k_different_sentences_of_the_style_but_not_the_query_or_its_original(samples, pool):
    queries = pool.sentences(pool.rows(1))
    originals = queries[1:] + queries[:1]
    found = samples.rows(queries, [1] * len(queries), originals)
    for query, original, rows in zip(queries, originals, found, strict=True):
        assert len(set(rows) & set(pool.rows(1))) == 5
        assert query not in pool.sentences(rows) and original not in pool.sentences(rows)


def test_it_fills_k_for_unknown_words_and_beyond_the_pools_size(samples, pool, encode):
    assert [len(set(rows)) for rows in samples.rows([[UNK], encode("friendly")], [0, 0])] == [5, 5]
    (rows,) = replace(samples, k=40).rows([encode("soup")], [2])
    assert len(rows) == 40 and set(rows) == set(pool.rows(2))


def test_a_batch_gets_what_each_query_gets_alone(samples, encode):
    queries = [encode(text) for text in ("zog", "the soup was cold .", "bread", "the staff was rude today .")]
    styles = [0, 1, 2, 1]
    alone = [samples.rows([query], [style])[0] for query, style in zip(queries, styles, strict=True)]
    assert samples.rows(queries, styles) == alone


def test_random_retrieval_follows_its_seed_and_its_query(pool):
    draws = [
        RandomRetriever(pool, seed).rank([query], [0], 5) for seed, query in ((1, [4]), (2, [4]), (1, [5]))
    ]
    assert RandomRetriever(pool, 1).rank([[4]], [0], 5) == draws[0]
    assert draws[0] not in draws[1:]


def test_dense_search_in_blocks_is_exact(pool, encoder, encode, monkeypatch):
    monkeypatch.setattr(dense, "_ROWS_AT_A_TIME", 4)
    monkeypatch.setattr(dense, "_QUERIES_AT_A_TIME", 1)
    queries, rows = [encode("the soup was cold ."), encode("stale bread")], pool.rows(1)
    theirs = encoder.queries(pad(pool.sentences(rows)))
    cosines = torch.cosine_similarity(encoder.queries(pad(queries))[:, None], theirs[None], dim=2)
    expected = (cosines.topk(6).indices + rows.start).tolist()
    assert dense.DenseRetriever(pool, encoder).rank(queries, [1, 1], 6) == expected


def test_the_pool_has_each_sentence_once_and_needs_three_a_style(corpus, pool):
    assert pool.starts == [0, 18, 36, 54] and len(set(pool.texts)) == 54
    assert draw_pool(corpus, 4, seed=0).starts == [0, 4, 8, 12]
    with pytest.raises(RestyleError, match="3 different training sentences of style 'none'"):
        draw_pool(replace(corpus, styles=(*corpus.styles, "none")), 4, seed=0)


def test_eq_2():
    documents = [("soup", "soup", "hot", "."), ("bread", "."), ("fresh", "bread", ".")]
    index = Bm25sIndex.build(documents, Bm25Config(engine="bm25s", k1=1.2, b=0.75))
    idf = log(1 + (3 - 1 + 0.5) / (1 + 0.5))
    expected = idf * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 4 / 3))
    # Lucene's form leaves out the factor k1 + 1, which changes no ranking.
    assert index.search(("soup", "absent"), 3) == [(0, approx(expected / 2.2))]
    assert index.search(("absent",), 3) == []


@needs_lucene
def test_lucene_and_bm25s_agree(config, tmp_path):
    draw = random.Random(0)
    # Stop words, endings and punctuation, which Lucene's usual analyser would drop or stem.
    words = ["the", "a", ".", "n't", "running", "runs", "run", "café", "or", "+", "(", "*", *"bcdefghijklm"]
    sentences = [tuple(draw.choices(words, k=draw.randint(1, 20))) for _ in range(340)]
    documents, queries, settings = (
        sentences[:300],
        [*sentences[300:], ("running",), ("absent",)],
        config().bm25,
    )
    write_lucene_index(tmp_path, documents)
    lucene, embedded = LuceneIndex(tmp_path, settings), Bm25sIndex.build(documents, settings)
    for query in queries:
        everything = dict(embedded.search(query, len(documents)))
        hits = lucene.search(query, 5)
        assert [score for _, score in hits] == approx([*everything.values()][:5], abs=2e-3)
        assert [score for _, score in hits] == approx([everything[number] for number, _ in hits], abs=2e-3)


def test_a_missing_pyserini_is_named_in_one_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyserini.pyclass", None)
    with pytest.raises(RestyleError, match=r"^Lucene needs .* set bm25.engine to bm25s$"):
        java_class("java.lang.String")


@pytest.mark.parametrize("kind", KINDS[1:])
def test_a_model_trains_and_is_saved_with_each_retriever(brief, train, load, encode, kind):
    folder = train(brief(**choice_of(kind)))
    assert {path.suffix for path in folder.iterdir()} == {".json", ".safetensors"}
    samples = load(folder).samples
    (rows,) = samples.rows([encode("the soup was cold today .")], [1])
    assert (samples.pool.texts[rows[0]] == "the soup was hot today .") == (kind != "random")


def test_loading_imports_no_search_engine(folder, rewriter):
    code = f"""
import sys, pathlib, torch
from restyle.models.tsst.decode import load_editor
from restyle.models.tsst.method import Decoding
load_editor(pathlib.Path(sys.argv[1]), Decoding(**{rewriter.decoding.model_dump()}), torch.device("cpu"))
sys.exit(", ".join({{"pyserini", "jnius", "bm25s", "transformers", "pyarrow"}} & set(sys.modules)) or 0)
"""
    subprocess.run([sys.executable, "-c", code, folder], check=True)
