import re

import pytest

from restyle.errors import RestyleError
from restyle.styles.file import files_of_style, read_style
from restyle.styles.guide import Example, StyleGuide

HEAD = "name: warm\ndescription: Kind words.\n"
OLD, NEW = "The form was rejected.", "We can't take this form."
BOMB = "keep:\n- &a0 [x, x]\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.fixture
def write(tmp_path):
    def write(text, name="style.yaml", encoding="utf-8"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def test_a_name_and_a_description_are_enough(write):
    path = write(HEAD + "examples:\nterms:\nkeep: []\nlanguage:\n")
    assert read_style(path) == StyleGuide(name="warm", description="Kind words.")
    assert files_of_style(path) == [path]


def test_every_value_stays_the_text_that_was_typed(write):
    listed = "terms:\n  no: 404\n  1.10: 2024-01-01\n  null: off\n  simply:\nkeep: [007, ~]\nlanguage: no\n"
    style = read_style(write(HEAD + listed + "examples: [{before: yes, after: 1e3}]"))
    assert style.terms == {"no": "404", "1.10": "2024-01-01", "null": "off", "simply": ""}
    assert (style.keep, style.language, style.examples) == (("007", "~"), "no", (("yes", "1e3"),))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_is_read_as_windows_saves_it(write, encoding):
    text = "name: café\r\ndescription: |\r\n  One’s\r\n  own\r\n"
    assert read_style(write(text, encoding=encoding)) == StyleGuide(name="café", description="One’s\nown")


def test_the_later_of_two_examples_wins_and_is_the_newest(write):
    pairs = "examples: [{before: a, after: the}, {before: b, after: it}, {before: a, after: you}]"
    assert read_style(write(HEAD + pairs)).examples == (("b", "it"), ("a", "you"))


@pytest.mark.parametrize(
    ("rest", "code"),
    [
        ("examples: [{before: Kannst du mir bitte helfen, after: Können Sie mir bitte helfen}]", "de"),
        ("examples: [{before: 请你登录, after: 请您登录}]", "zh"),
        ("examples: [{before: Error, after: Oops}]", "en"),
        ("examples: [{before: Invalid input, after: Try again}]", "en"),
        (f"examples: [{{before: {OLD}, after: {NEW}}}]\nlanguage: Portuguese", "pt"),
    ],
)
def test_the_language_is_named_or_detected_or_else_english(write, rest, code):
    assert read_style(write(HEAD + rest)).language == code


@pytest.mark.parametrize(
    ("rest", "line", "said"),
    [
        ("exmaples: []", 3, "did you mean 'examples'"),
        ("name: again", 3, "'name' is given twice, here and at"),
        ("teacher: big", 3, "use --teacher"),
        ("endpoint: here", 3, "use --endpoint"),
        ("language: Germn", 3, "did you mean German"),
        ("keep: Acme", 3, "must be a list"),
        ("terms: [simply]", 3, "must be a mapping"),
        ("terms:\n  a: [b, c]", 4, "must be a text"),
        ("terms:\n\ta: b", 4, "spaces, not tabs"),
        ("keep:\xa0[a]\nterms: {}", 3, "no-break spaces"),
        ("```", 3, "remove the lines"),
        ("terms:\n  login: a\n  Login: b", 5, "given twice"),
        ("terms:\n  big: large\n  large: big", 4, "has the forbidden term 'large'"),
        ("terms:\n  cat: pet\n  login: my logins", 5, "has the forbidden term 'login'"),
        ("terms:\n  same: same", 4, "its own replacement"),
        ("terms:\n  acme: it\nkeep: [Acme]", 4, "also under `keep`"),
        ('terms:\n  "": b', 4, "a term is empty"),
        ("examples:\n- before: a", 4, "needs the key 'after'"),
        ("examples:\n- before: a\n  after:", 5, "`after` is empty"),
        ("examples:\n- {before: Hi, you, after: b}", 4, "has a comma"),
        ("examples:\n- before: Error: none\n  after: b", 4, "put quotes"),
        ("examples:\n- before: !Hola amigo\n  after: b", 4, "put quotes"),
        ('examples:\n- before: "open\n  after: b\n', 4, "close what is open"),
        ("examples:\n- just a text", 4, "must be {before"),
        ("examples: gone.csv", 3, "there is no table"),
        ("examples: style.yaml", 3, "or a CSV"),
        ("keep: [*nothing]", 3, "undefined alias"),
        ('keep: ["a\\0"]', 3, "not text"),
        ("keep: [é]\n\n# \x07", 5, "control characters"),
        ("---\nname: other", 3, "one style"),
        pytest.param(f"examples:\n- {{before: a, after: {'b' * 1001}}}", 4, "limit is 1,000", id="long"),
        pytest.param(f"keep: [{'a,' * 10_001}]", 3, "limit is 10,000", id="many"),
        pytest.param("keep: " + "[" * 50, 3, "nested too deeply", id="deep"),
        pytest.param(BOMB, 4, "must be a text", id="bomb"),
        pytest.param("keep: &loop [*loop]", 3, "must be a text", id="loop"),
    ],
)
def test_a_mistake_is_named_with_its_line(write, rest, line, said):
    path = write(HEAD + rest)
    with pytest.raises(RestyleError, match=f"^{re.escape(str(path))}:{line}: .*{re.escape(said)}"):
        read_style(path)


@pytest.mark.parametrize(
    ("text", "said"),
    [("", "is empty"), ("- a", "must be a mapping"), ("name: a", "needs the key 'description'")],
)
def test_a_file_that_is_no_style(write, text, said):
    with pytest.raises(RestyleError, match=f"style.yaml:1: .*{said}"):
        read_style(write(text))


def test_a_replacement_may_hold_its_term_in_another_case_or_in_a_kept_name(write):
    listed = "terms: {github: GitHub, Acme: Acme Cloud}\nkeep: [Acme Cloud, GitHub]"
    assert len(read_style(write(HEAD + listed)).terms) == 2


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("pairs.csv", f"id,After,Before\n1,{NEW},{OLD}\n,,\n"),
        ("pairs.csv", f"Warm;cold\n{NEW};{OLD}\n"),
        ("pairs.csv", f"theirs,warm\n{OLD},{NEW}\n"),
        ("pairs.csv", f"ours,original\n{NEW},{OLD}\n"),
        ("below/pairs.tsv", f"left\tright\n{OLD}\t{NEW}\n"),
        ("pairs.jsonl", f'{{"after": "{NEW}", "before": "{OLD}"}}\n'),
    ],
)
def test_examples_in_a_table(write, name, table):
    files = [write(HEAD + f"examples: {name}"), write(table, name)]
    assert read_style(files[0]).examples == (Example(OLD, NEW),)
    assert files_of_style(files[0]) == files


def test_commas_in_texts_do_not_hide_another_delimiter(write):
    write("left;right\nHi, you, there;Hello you\n", "pairs.csv")
    assert read_style(write(HEAD + "examples: pairs.csv")).examples == (("Hi, you, there", "Hello you"),)


@pytest.mark.parametrize(
    ("table", "said"),
    [
        (f"one,two,warm\n{OLD},{OLD},{NEW}\n", "3 named columns"),
        (f"{OLD},{NEW}\n{NEW},{NEW}\n", "no header"),
        (f"{OLD},{NEW}\nHi,Hello\n", "no header"),
        (f"before,after\n{OLD},{NEW}\n{NEW},\n", "pairs.csv:3: the text after is empty"),
        ("", "0 named columns"),
    ],
)
def test_a_table_that_is_unclear(write, table, said):
    write(table, "pairs.csv")
    with pytest.raises(RestyleError, match=said):
        read_style(write(HEAD + "examples: pairs.csv"))


@pytest.mark.parametrize("read", [read_style, files_of_style])
def test_a_table_outside_the_folder_is_not_read(write, tmp_path, read):
    private = write(f"before,after\n{OLD},{NEW}\n", "private.csv")
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared/link.csv").symlink_to(private)
    for name in ("../private.csv", private, "link.csv"):
        with pytest.raises(RestyleError, match=r"style\.yaml:3: .*folder or below"):
            read(write(HEAD + f"examples: {name}", "shared/style.yaml"))
