"""Saving a correction changes one example, and no other byte."""

import csv
import gzip
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from restyle.errors import RestyleError
from restyle.styles import corrections
from restyle.styles.corrections import check_editable, save_correction
from restyle.styles.file import read_style

HEAD = "name: house\ndescription: Plain.\nlanguage: en\n"

# What `examples` looks like, with `«` and `»` around what saving ("New.", "Fresh.") adds.
LAYOUTS = [
    "examples:\n  - before: Old.\n    after: Kept.  # why\n"
    "«  - before: New.\n    after: Fresh.\n»\n# terms\nkeep: [A]\n",
    "examples:\n- {after: 'Kept.', before: \"Old.\"}  # why\n«- {after: 'Fresh.', before: \"New.\"}\n»#\n",
    "examples:\n    -   before: Old.\n        after: >-  # why\n            Kept.\n"
    "«    -   before: New.\n        after: Fresh.\n»\nkeep: [A]\n",
    "examples:\n  -\n    before: Old.\n    after: |\n      Kept.\n«  - before: New.\n    after: Fresh.\n»",
    "examples:\n  - before: Old.\n    after: Kept.«\n  - before: New.\n    after: Fresh.»",
    "examples:\n  - before: &same Fine.\n    after: *same\n«  - before: New.\n    after: Fresh.\n»",
    "examples: [{before: Old., after: Kept.}«, {before: New., after: Fresh.}»]  # é 🍕\n",
    "examples: [  # é 🍕\n  {before: Old., after: Kept.},  # why\n«  {before: New., after: Fresh.},\n»]\n",
    "examples: [\n  {before: Old., after: Kept.}«,»  # why\n«  {before: New., after: Fresh.}\n»]\n",
    "examples:  # none yet\n«  - before: New.\n    after: Fresh.\n»keep: [A]\n",
    "keep:\n  - A  # ours\n«examples:\n  - before: New.\n    after: Fresh.\n»\n# end\n...\n",
    "keep:\n«examples:\n  - before: New.\n    after: Fresh.\n»",
]
TABLES = [
    ("csv", "before,after\nOld.,Kept.\n«New.,Fresh.\n»"),
    ("csv", 'sep=;\nid;house;draft;note\n1;Kept.;Old.;"a;b"«\n;Fresh.;New.;»'),
    ("csv", '"before","after"\n"Two\nlines.","One."\n"Old.","Kept."\n«"New.","Fresh."\n»'),
    ("csv", "before, after\nOld., Kept.\n«New., Fresh.\n»"),
    ("csv", "before,after\n«New.,Fresh.\n»"),
    ("tsv", "after\tbefore\nKept.\tOld.\n«Fresh.\tNew.\n»"),
    ("jsonl", '{"id": 1.10, "after": "Kept.", "before": "Old."}\n«{"after": "Fresh.", "before": "New."}\n»'),
]
FILES = [("yaml", HEAD + layout) for layout in LAYOUTS] + TABLES


def write(folder, suffix, text, newline="\n", encoding="utf-8", mark=""):
    """Gives the style file, and the file that has its examples."""
    style, target = folder / "house.yaml", folder / f"house.{suffix}"
    style.write_text(f"{HEAD}examples: {target.name}\n")
    target.write_bytes((mark + text.replace("\n", newline)).encode(encoding))
    return style, target


def before_saving(text):
    return "".join(part.rpartition("»")[2] for part in text.split("«"))


@pytest.mark.parametrize(("suffix", "text"), FILES)
@pytest.mark.parametrize(
    ("newline", "encoding", "mark"),
    [("\n", "utf-8", ""), ("\r\n", "utf-8", "\ufeff"), ("\r\n", "utf-16-be", "\ufeff")],
)
def test_an_example_is_added_and_replaced_in_the_files_own_manner(
    tmp_path, suffix, text, newline, encoding, mark
):
    def encoded(text):
        return (mark + text.replace("\n", newline)).encode(encoding)

    style, target = write(tmp_path, suffix, before_saving(text), newline, encoding, mark)
    added = text.replace("«", "").replace("»", "")
    save_correction(style, " New.\n", "Fresh. ")
    assert target.read_bytes() == encoded(added)
    if "Old." in text:
        save_correction(style, "Old.", "Better.")
        assert target.read_bytes() == encoded(added.replace("Kept.", "Better."))
    assert {path.name for path in tmp_path.iterdir()} == {style.name, target.name}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f"{HEAD}examples: []  # none\n", f"{HEAD}examples:  # none\n  - before: New.\n    after: Fresh.\n"),
        (
            '{"name": "a", "description": "B."}',
            '{"name": "a", "description": "B.", "examples": [{"before": "New.", "after": "Fresh."}]}',
        ),
    ],
)
def test_the_first_example_finds_its_place(tmp_path, old, new):
    style, _ = write(tmp_path, "yaml", old)
    save_correction(style, "New.", "Fresh.")
    assert style.read_text() == new


PIECES = [
    *"\n\t \"'\\,;|:#-=+@{}[]&*!%>?`é🍕\x85\u2028\ufeff",
    ": ",
    " #",
    "no",
    "2024-13-01",
    "1.10",
    "Word",
    "---",
]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join).map(str.strip).filter(bool)


@settings(max_examples=150)
@given(
    st.sampled_from(FILES),
    st.sampled_from(["\n", "\r\n"]),
    st.lists(st.tuples(TEXTS, TEXTS), max_size=2),
    TEXTS,
)
def test_any_text_reads_back_and_every_comment_stays(tmp_path_factory, file, newline, pairs, last):
    suffix, text = file
    style, target = write(tmp_path_factory.mktemp("style"), suffix, before_saving(text), newline)
    wanted = dict(read_style(style).examples)
    for before, after in [*pairs, (pairs[0][0] if pairs else "Old.", last)]:
        try:
            save_correction(style, before, after)
            wanted[before] = after
        except RestyleError:  # only where the apostrophe would be taken for a spreadsheet's
            assert suffix in ("csv", "tsv") and "'" in (before[0], after[0])
        assert list(read_style(style).examples) == list(wanted.items())
    saved = target.read_text(encoding="utf-8")
    if suffix == "yaml":
        assert all(f"# {line.partition('# ')[2]}\n" in saved for line in text.split("\n") if "# " in line)
        assert {
            pair["before"].strip(): pair["after"].strip() for pair in yaml.safe_load(saved)["examples"]
        } == wanted


def test_a_formula_stays_text_in_a_spreadsheet(tmp_path):
    style, table = write(tmp_path, "csv", "before,after\n")
    save_correction(style, "=1+1", "Sum;=SUM(A1)")
    assert table.read_text() == 'before,after\n\'=1+1,"Sum;=SUM(A1)"\n'
    assert save_correction(style, "=1+1", "@you").examples == (("=1+1", "@you"),)
    assert list(csv.reader(table.read_text().splitlines()))[1] == ["'=1+1", "'@you"]


def test_of_two_examples_with_one_text_the_one_that_counts_is_replaced(tmp_path):
    style, table = write(tmp_path, "csv", "before,after\nOld.,First.\nOld.,Second.\n")
    save_correction(style, "Old.", "First.")
    assert table.read_text() == "before,after\nOld.,First.\nOld.,First.\n"


def test_a_link_stays_one_and_the_file_keeps_its_mode(tmp_path):
    for suffix, text in (("yaml", HEAD), ("csv", "before,after\n")):
        (folder := tmp_path / suffix).mkdir()
        style, target = write(folder, suffix, text)
        target.chmod(0o640)
        (link := tmp_path / f"{suffix}.yaml").symlink_to(style)
        save_correction(link, "New.", "Fresh.")
        assert (link.is_symlink(), target.stat().st_mode & 0o777) == (True, 0o640)
        assert read_style(style).examples == (("New.", "Fresh."),)


def test_a_code_page_is_kept_and_what_it_lacks_is_refused(tmp_path):
    text = "before,after\nLa requête a été reçue à l’instant.,Nous avons reçu votre requête.\n"
    style, table = write(tmp_path, "csv", text, encoding="cp1252")
    save_correction(style, "Café.", "Thé.")
    with pytest.raises(RestyleError, match="lacks one of these characters: save it as UTF-8"):
        save_correction(style, "Pizza.", "🍕")
    assert table.read_bytes() == f"{text}Café.,Thé.\n".encode("cp1252")


@pytest.mark.parametrize(
    ("suffix", "text", "after", "cause"),
    [
        (
            "yaml",
            HEAD + "terms: {log in: sign in}",
            "Log **in** now.",
            "has 'log in', which .* write 'sign in'",
        ),
        ("yaml", HEAD + 'terms: {simply: ""}', "Simply go.", "has 'simply', which the style forbids: reword"),
        ("yaml", HEAD + "keep: [New]", "Fresh.", "drops or alters 'New', which the style keeps"),
        ("yaml", HEAD, " \n", "the correction is empty"),
        ("yaml", HEAD, "a" * 1001, "the correction has 1,001 characters, and the limit is 1,000"),
        ("yaml", HEAD, "a\0", "which is not text"),
        ("yaml", HEAD + "exmples: []", "Fresh.", "house.yaml:4: .* did you mean 'examples'"),
        (
            "yaml",
            HEAD + "examples: [{before: New., after: &a Kept.}, {before: Old., after: *a}]",
            "Fresh.",
            "cannot take this example, and is left as it is: house.yaml:4",
        ),
        ("csv", "before,after\n", "'=1", "would not read back"),
        ("tsv", 'before\tafter\n"Old\tKept.\n', "Two\nlines.", "cannot take this example"),
        (
            "json",
            '[{"before": "Old.", "after": "Kept."}]',
            "Fresh.",
            "save it as plain CSV, TSV or JSON Lines",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_saved_is_named_and_nothing_changes(tmp_path, suffix, text, after, cause):
    style, target = write(tmp_path, suffix, text)
    with pytest.raises(RestyleError, match=cause):
        save_correction(style, "New.", after)
    assert target.read_text() == text


def test_a_packed_table_is_refused_whatever_its_name(tmp_path):
    style, table = write(tmp_path, "csv", "before,after\nOld.,Kept.\n")
    check_editable(style)
    table.write_bytes(gzip.compress(table.read_bytes()))
    for attempt in (check_editable, lambda path: save_correction(path, "New.", "Fresh.")):
        with pytest.raises(RestyleError, match="save it as plain CSV"):
            attempt(style)


def test_a_read_only_file_is_not_replaced(tmp_path):
    style, _ = write(tmp_path, "yaml", HEAD)
    style.chmod(0o444)
    with pytest.raises(RestyleError, match="is read-only"):
        save_correction(style, "New.", "Fresh.")


@pytest.mark.parametrize("reading", [1, 2])  # of the file, and of the result
def test_a_change_made_meanwhile_is_kept(tmp_path, monkeypatch, reading):
    style, _ = write(tmp_path, "yaml", HEAD)
    read = []

    def read_beside_an_editor(path):
        read.append(path)
        if len(read) == reading:
            style.write_text(HEAD + "# mine\n")
        return read_style(path)

    monkeypatch.setattr(corrections, "read_style", read_beside_an_editor)
    with pytest.raises(RestyleError, match="changed meanwhile"):
        save_correction(style, "New.", "Fresh.")
    assert ([*tmp_path.iterdir()], style.read_text()) == ([style], HEAD + "# mine\n")


def test_writers_take_turns_even_through_a_link(tmp_path):
    style, _ = write(tmp_path, "yaml", HEAD)
    (link := tmp_path / "link.yaml").symlink_to(style)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(save_correction, [style, link] * 4, "abcdefgh", "ABCDEFGH"))
    assert sorted(read_style(style).examples) == list(zip("abcdefgh", "ABCDEFGH", strict=True))
