import os
import socket
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pytest
import sacrebleu

from restyle.artifacts import layout
from restyle.corpora import downloads
from restyle.corpora.benchmarks import load_benchmark, published_files
from restyle.corpora.outputs import align_outputs
from restyle.corpora.parallel import ru_detox_outputs, shakespeare_outputs
from restyle.corpora.preparing import corpus_tables, describe, summarise
from restyle.corpora.sample import ANTONYMS
from restyle.corpora.word_rows import ENOUGH_ROWS
from restyle.errors import RestyleError
from restyle.metrics import chrf
from restyle.text.fingerprints import fingerprint, marks_in, touches
from restyle.text.tokens import treebank, words

real = pytest.mark.skipif(not os.environ.get("RESTYLE_DATA"), reason="RESTYLE_DATA is not set")
loaded = cache(load_benchmark)

# Of "hello\n", by sha256sum and by git hash-object.
CHECKSUMS = [
    "sha256:5891b5b522d5df086d0ff0b110fbd9d21bb4fc7163af34d08286a2e846f6be03",
    "blob:ce013625030ba8dba906f756967f9e9ca394464a",
]


def test_the_sample_is_repeatable_unpaired_and_says_that_it_is_synthetic():
    sample = loaded("sample")
    assert sample == load_benchmark("sample")
    train = set(map(tuple, sample.train["words"].to_pylist()))
    assert len(train) == 4000
    assert not train & {words(text) for case in sample.test_cases for text in (case.source, *case.references)}
    tables = corpus_tables(sample, None, 1)
    assert "(synthetic)" in describe(summarise("sample", sample, tables))
    known = set(tables[layout.VOCABULARY]["word"].to_pylist())
    assert known >= set(words("The staff were rude. The food wasn't good, great, awful and stale bread soup"))


def test_a_samples_adjective_comes_only_with_a_topic_that_has_it():
    adjectives = {word for pair in ANTONYMS.values() for word in pair}
    for sentence in loaded("sample").train["words"].to_pylist():
        assert adjectives & set(sentence) <= {word for topic in sentence for word in ANTONYMS.get(topic, ())}


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """The folder that a local server offers in the place of GitHub."""
    folder = tmp_path / "mirror"
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("RESTYLE_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("pooch.os_cache", lambda _: tmp_path / "cache")
        monkeypatch.delenv("RESTYLE_DATA", raising=False)
        yield folder
        server.shutdown()


@pytest.fixture(params=CHECKSUMS)
def pinned(request, monkeypatch):
    monkeypatch.setattr(downloads, "pins", lambda: {"corpus/file": downloads.Pin("upstream", request.param)})


def test_a_download_is_cached_and_a_damaged_cache_is_mended(mirror, pinned):
    (mirror / "upstream").write_text("hello\n")
    downloads.fetch("corpus/file").write_text("damaged")
    assert downloads.fetch("corpus/file").read_text() == "hello\n"
    (mirror / "upstream").unlink()
    assert downloads.fetch("corpus/file").read_text() == "hello\n"


def test_a_rate_limit_is_waited_out(mirror, pinned, monkeypatch):
    (mirror / "upstream").write_text("hello\n")
    answers = iter([lambda handler: handler.send_error(429), SimpleHTTPRequestHandler.do_GET])
    monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", lambda handler: next(answers)(handler))
    assert downloads.fetch("corpus/file").read_text() == "hello\n"


def test_a_bad_checksum_keeps_nothing(mirror, pinned, tmp_path):
    (mirror / "upstream").write_text("hullo\n")
    with pytest.raises(RestyleError, match="upstream does not have the pinned checksum"):
        downloads.fetch("corpus/file")
    assert not list((tmp_path / "cache/corpus").iterdir())


def test_a_missing_download_names_its_pinned_address(mirror):
    with pytest.raises(RestyleError, match=r"/14a48fa3\w{32}/data/yelp/sentiment.train.0: HTTP 404"):
        load_benchmark("yelp")


def test_an_unreachable_host(mirror, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("RESTYLE_MIRROR", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(
            RestyleError, match=r"the host is unreachable\. Check the network, or set RESTYLE_DATA"
        ):
            load_benchmark("yelp")


@pytest.mark.parametrize(
    ("name", "message"), [("yelp", r"yelp/sentiment\.train\.0 does not exist"), ("gyafc", "request it")]
)
def test_an_absent_corpus(tmp_path, monkeypatch, name, message):
    monkeypatch.setenv("RESTYLE_DATA", str(tmp_path))
    with pytest.raises(RestyleError, match=message):
        load_benchmark(name)


def test_gyafc_as_released(tmp_path, monkeypatch):
    monkeypatch.setenv("RESTYLE_DATA", str(tmp_path))
    home = tmp_path / "gyafc/Family_Relationships"
    for split in ("train", "tune", "test"):
        (home / split).mkdir(parents=True)
        for style in ("formal", "informal"):
            for name in [style, *(f"{style}.ref{number}" for number in range(4) if split != "train")]:
                (home / split / name).write_text(f"Isn't {split} {name}\nSecond\n")
    gyafc = load_benchmark("gyafc")
    assert gyafc.train["words"][0].as_py() == ["is", "n't", "train", "informal"]
    references = [f"Isn't test formal.ref{number}" for number in range(4)]
    assert gyafc.test_cases[0] == ("Isn't test informal", "informal", "formal", references)
    assert gyafc.dev_cases[2].references[3] == "Isn't tune informal.ref3"
    (home / "test/formal.ref2").write_text("One\n")
    with pytest.raises(RestyleError, match=r"formal\.ref2 has 1 lines, but informal has 2"):
        load_benchmark("gyafc")


def test_the_cross_domain_setting_trains_on_yelp_with_amazons_vocabulary(tmp_path, monkeypatch):
    monkeypatch.setenv("RESTYLE_DATA", str(tmp_path))
    for name in downloads.pins():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name.split("/")[0] + "\n")
    dataset = load_benchmark("amazon-cross")
    tables = corpus_tables(dataset, None, 1)
    del tables[layout.STYLES], tables[layout.GIVEN_PAIRS], tables[layout.HELD_OUT]
    assert [path for path, table in tables.items() if table[0][0].as_py() != "amazon"] == [
        layout.TRAIN,
        layout.DEV,
    ]
    assert dataset.origin.official_training_files is False


def test_formality_is_thresholded_from_the_rated_files(tmp_path, monkeypatch):
    monkeypatch.setenv("RESTYLE_DATA", str(tmp_path))
    (tmp_path / "formality").mkdir()
    for genre, rating in (("answers", -0.6), ("blog", 0.4), ("news", 2.2)):
        lines = (f"{rating}\t1,2,3\t{number}\tLine {number} of {genre} .\n" for number in range(100))
        (tmp_path / "formality" / genre).write_text("".join(lines))
    dataset = load_benchmark("formality")
    train = dataset.train.to_pylist()
    assert {(row["words"][3], row["style"]) for row in train} == {("answers", "informal"), ("news", "formal")}
    assert dataset.word_rows()["line"] == ENOUGH_ROWS  # or an export would take every word for a private one


@real
@pytest.mark.parametrize(
    ("benchmark", "system", "references", "bleu"),
    [
        ("yelp", "pto", 4, 59.1),
        ("yelp", "unsuper-mt", 1, 22.79),
        ("amazon", "dirr", 1, 38.2),
    ],
)
def test_published_outputs_line_up_with_the_references(benchmark, system, references, bleu):
    dataset = loaded(benchmark)
    files = [downloads.fetch(name) for name in published_files(benchmark)[f"published-{system}"]]
    outputs = list(map(treebank, align_outputs(files, dataset.test_cases, dataset.styles)))
    sets = [
        [treebank(case.references[number]) for case in dataset.test_cases] for number in range(references)
    ]
    assert sacrebleu.corpus_bleu(outputs, sets, tokenize="none", force=True).score == pytest.approx(
        bleu, abs=0.15
    )


@real
def test_paradetox_has_no_pair_in_training_and_no_test_sentence():
    dataset = loaded("paradetox")
    train = {"toxic": set(), "neutral": set()}
    for row in dataset.train.to_pylist():
        train[row["style"]].add(fingerprint(row["text"]))
    assert min(map(len, train.values())) > 4000
    for line in downloads.fetch("paradetox/paradetox.tsv").read_text(encoding="utf-8").split("\n"):
        toxic, *rewrites = map(fingerprint, line.split("\t"))
        assert toxic not in train["toxic"] or not train["neutral"].intersection(rewrites)
    assert {(case.style, case.target) for case in dataset.test_cases} == {("toxic", "neutral")}
    tested = {fingerprint(text) for case in dataset.test_cases for text in (case.source, *case.references)}
    assert not tested & (train["toxic"] | train["neutral"])


@real
@pytest.mark.parametrize("benchmark", ["paradetox-pairs", "shakespeare"])
def test_no_side_of_a_training_pair_is_held_out(benchmark):
    dataset = loaded(benchmark)
    cases = [*dataset.dev_cases, *dataset.test_cases]
    held_out = {fingerprint(text) for case in cases for text in (case.source, *case.references)}
    learnt = [*dataset.train["text"].to_pylist(), *(text for pair in dataset.pairs for text in pair[:2])]
    assert len(dataset.pairs) > 15000
    assert held_out.isdisjoint(map(fingerprint, learnt))
    assert not touches(dataset.train["text"].to_pylist(), held_out)


@real
def test_a_limit_on_a_paired_corpus_leaves_so_many_pairs_and_only_their_sentences():
    tables = corpus_tables(loaded("paradetox-pairs"), 500, 1)
    pairs = tables[layout.GIVEN_PAIRS].to_pylist()
    assert len({pair["source"] for pair in pairs}) == len(pairs) == 500
    assert 950 < len(tables[layout.TRAIN]) < 1050
    sides = marks_in(pair[side] for pair in pairs for side in ("source", "output"))
    assert sides.issuperset(map(fingerprint, tables[layout.TRAIN]["text"].to_pylist()))


@real
def test_shakespeares_published_outputs_are_of_its_test_cases_in_both_directions():
    sources, targets, _ = shakespeare_outputs("published-strap")
    cases = loaded("shakespeare").test_cases
    assert [(fingerprint(case.source), case.target) for case in cases] == list(
        zip(map(fingerprint, sources), targets, strict=True)
    )


@real
def test_rocs_mt_tests_what_formality_trains():
    rocs = loaded("formality-rocs")
    assert rocs.train == loaded("formality").train
    assert len(rocs.test_cases) == 1922
    assert {(case.target, len(case.references)) for case in rocs.test_cases} == {("formal", 1)}


@real
@pytest.mark.parametrize(("system", "expected"), [(None, 69.6), ("published-t5", 73.6)])
def test_ru_detoxs_outputs_line_up_with_its_references(system, expected):
    cases = loaded("ru-detox").test_cases
    outputs = ru_detox_outputs(system) if system else [case.source for case in cases]
    counts = [chrf.statistics(text, case.references) for text, case in zip(outputs, cases, strict=True)]
    assert chrf.corpus_chrf(np.sum(counts, 0)) == pytest.approx(expected, abs=0.1)


@real
@pytest.mark.parametrize("benchmark", ["cocoa", "ru-detox", "zh-waimai"])
def test_no_test_case_in_another_language_is_learnt_from(benchmark):
    dataset = loaded(benchmark)
    tested = {fingerprint(text) for case in dataset.test_cases for text in (case.source, *case.references)}
    learnt = [*dataset.train["text"].to_pylist(), *(text for pair in dataset.pairs for text in pair[:2])]
    assert len(dataset.test_cases) > 400
    assert tested.isdisjoint(map(fingerprint, learnt))


def test_the_published_files_of_other_languages(tmp_path, monkeypatch):
    monkeypatch.setenv("RESTYLE_DATA", str(tmp_path))
    for name in downloads.pins():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("".join(f"{name} {number}\n" for number in range(30)))
    assert load_benchmark("cocoa").test_cases[30] == (
        *("cocoa/de.test.formal 0", "formal", "informal", ["cocoa/de.test.informal 0"]),
    )
    for part in ("train", "dev"):
        rows = "".join(f'{n}\t"Чушь, ""{part}"" {n}"\tНет, {part} {n}\t\n' for n in range(30))
        header = "index\ttoxic_comment\tneutral_comment1\tneutral_comment2\n"
        (tmp_path / f"ru-detox/{part}.published.tsv").write_text(header + rows, encoding="utf-8")
    assert load_benchmark("ru-detox").test_cases[0] == ('Чушь, "dev" 0', "toxic", "neutral", ["Нет, dev 0"])
    rows = "".join(f'1,"好吃,{n}"\n0,太慢{n}\n' for n in range(200))
    (tmp_path / "zh-waimai/reviews.csv").write_text(f"label,review\n{rows}", encoding="utf-8")
    found = {(case.source[:2], case.style) for case in load_benchmark("zh-waimai").test_cases}
    assert found == {("好吃", "positive"), ("太慢", "negative")}
