import pytest

from restyle.artifacts.schemas.corpus import Case
from restyle.corpora.dataset import Sentence, sentence_table
from restyle.corpora.deletion import delete_marked_words
from restyle.corpora.outputs import align_outputs
from restyle.errors import RestyleError

STYLES = ["negative", "positive"]
CASES = [
    Case("It wasn't good.", "negative", "positive"),
    Case("Cold soup.", "negative", "positive"),
    Case("Hot tea.", "positive", "negative"),
]


@pytest.fixture
def align(tmp_path):
    def align(files, cases=CASES):
        for name, content in files.items():
            (tmp_path / name).write_text(content)
        return align_outputs([tmp_path / name for name in files], cases, STYLES)

    return align


@pytest.mark.parametrize(
    "files",
    [
        {"all.txt": "A\n\nC\n\n\n"},
        {"mac.txt": "A\r\rC\r"},
        {"x.txt": "A\r\n\r\n", "y.txt": "C"},
        {"out.1": "C\n", "out.0": "A\n\n"},
        {"positive.txt": "C\n", "negative.txt": "A\n\n"},
        {"pos2neg.txt": "C\n", "negative_to_positive.txt": "A\n\n"},
        {"to_positive.txt": "A\n\n", "to_negative.txt": "C\n"},
        {"a.csv": "Output;Source\nC;hot tea .\n\nA;it was n't good .\n;Cold soup.\nD;Not a case\n"},
        {"a.csv": "id,output\n1,A\n2,\n3,C\n"},
        {"a.tsv": "Hot tea.\tC\t1\nIt wasn't good.\tA\t0\nCold soup.\t\t0\n"},
        {
            "a.0": "Cold soup.\treference\t\nIt wasn't good.\treference\tA\n",
            "a.1": "Hot tea.\treference\tC\n",
        },
    ],
)
def test_outputs_come_back_in_the_order_of_the_cases(align, files):
    assert align(files) == ["A", "", "C"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "A\ra\nB\r\r\nC\n"),
        ("a.csv", "output\nA\ra\nB\nC\n"),
        ("a.tsv", "Hot tea.\tC\nIt wasn't good.\tA\ra\nCold soup.\tB\n"),
        ("a.tsv", "source\toutput\nHot tea.\tC\nIt wasn't good.\tA\ra\nCold soup.\tB\n"),
    ],
)
def test_a_stray_carriage_return_adds_no_line(align, name, content):
    assert [output.split() for output in align({name: content})] == [["A", "a"], ["B"], ["C"]]


def test_a_lone_column_keeps_its_commas(align):
    assert align({"a.tsv": "output\nWell, yes\nOh,no\nHm, so\n"}) == ["Well, yes", "Oh,no", "Hm, so"]


def test_a_source_matches_however_its_accents_are_composed(align):
    cases = [Case("Caf\xe9.", "negative", "positive")]
    assert align({"a.csv": "source,output\nCafe\u0301.,A\n"}, cases) == ["A"]


def test_the_target_tells_equal_sources_apart(align):
    cases = [Case("Fine.", "negative", "positive"), Case("Fine.", "positive", "negative")]
    assert align({"a.csv": "source,target,output\nFine.,Negative,N\nFine.,positive,P\n"}, cases) == ["P", "N"]


def test_a_rare_missing_row_counts_as_empty(align, capsys):
    cases = [Case(f"Sentence {number}", "negative", "positive") for number in range(100)]
    outputs = align({"a.0": "".join(f"{case.source}\tout\t0\n" for case in cases[1:])}, cases)
    assert outputs == ["", *["out"] * 99]
    assert "99 of the 100" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.txt": "A\nB\n"}, "has 2 lines, but there are 3 test cases"),
        (
            {"a.0": "A\nB\n", "a.1": "C\nD\n"},
            r"a\.1 has 2 lines, but there are 1 test cases whose source is positive",
        ),
        ({"a": "A\n", "b": "B\n", "c": "C\n"}, "one for each of negative, positive"),
        ({"a.csv": "source,output\nHot tea.,C\n"}, "outputs for 1 of the 3 test cases"),
        ({"a.csv": "source,mine\nHot tea.,C\n"}, "no output column. Its columns are 'source', 'mine'"),
        ({"a.tsv": "x\tA\ny\tB\nz\tC\n"}, "has columns, but no header"),
    ],
)
def test_a_mismatch_is_named(align, files, message):
    with pytest.raises(RestyleError, match=message):
        align(files)


def test_the_deletion_baseline_removes_only_words_of_the_sources_style():
    train = [
        Sentence("", ["the", "darn", "soup"], "toxic"),
        Sentence("", ["the", "nice", "soup"], "neutral"),
    ] * 4
    cases = [Case("Darn, the DARN nice soup!", "toxic", "neutral")]
    assert delete_marked_words(sentence_table(train), cases) == [", the nice soup!"]
