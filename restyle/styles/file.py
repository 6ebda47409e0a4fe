"""Reading a style file. A mistake in it is an error that names its line."""

import os
from pathlib import Path

from restyle.errors import RestyleError, describe_os_error
from restyle.files.rows import is_table
from restyle.styles.guide import LONGEST_NAME, LONGEST_TEXT, MOST_ENTRIES, Example, StyleGuide
from restyle.styles.nodes import LARGEST, Node
from restyle.styles.phrases import folded
from restyle.styles.table import examples_in
from restyle.styles.terms import Terms
from restyle.text.languages.identifying import code_of, identified_or_english

_SHAPE = f"a mapping with the keys {', '.join(StyleGuide.model_fields)}"
_PAIR = "{before: ..., after: ...}"


def is_style_file(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml") and not path.is_dir()


def read_style(path: Path) -> StyleGuide:
    try:
        return _guide(_fields(path))
    except OSError as error:
        raise RestyleError(describe_os_error(error)) from error


def files_of_style(path: Path) -> list[Path]:
    """The file, and the table of its examples if it names one."""
    examples = _fields(path).get("examples")
    return [path, _table(examples)] if examples and examples.is_text else [path]


def _fields(path: Path) -> dict[str, Node]:
    """Without the optional keys that have nothing after them."""
    if not path.is_file():
        raise RestyleError(f"there is no style file {path}")
    root, needed = Node.of(path), ("name", "description")
    for key, _ in root.pairs("a style", _SHAPE, LARGEST):
        if (word := key.text("a key", LARGEST)) in ("teacher", "endpoint"):
            raise key.error(f"a style file does not choose where texts are sent: use --{word}")
    fields = root.fields("a style", _SHAPE, StyleGuide.model_fields, needed)
    return {key: node for key, node in fields.items() if key in needed or not node.is_empty}


def _guide(fields: dict[str, Node]) -> StyleGuide:
    name = fields["name"].line("the name", LONGEST_NAME)
    description = fields["description"].text("the description", LONGEST_TEXT)
    examples = _examples(fields["examples"], name) if "examples" in fields else ()
    if given := fields.get("language"):
        language = code_of(given.line("the language", LONGEST_NAME), given.place)
    else:
        language = identified_or_english([text for example in examples for text in example])
    keep = _keep(fields["keep"]) if "keep" in fields else ()
    terms = _terms(fields["terms"], keep, language) if "terms" in fields else {}
    return StyleGuide(
        name=name, description=description, examples=examples, terms=terms, keep=keep, language=language
    )


def _examples(node: Node, style: str) -> tuple[Example, ...]:
    if node.is_text:
        examples = examples_in(_table(node), style)
    else:
        shape = f"a list of {_PAIR}, or the path of a table"
        examples = [_example(item) for item in node.items("`examples`", shape, MOST_ENTRIES)]
    newest: dict[str, Example] = {}
    for example in reversed(examples):
        newest.setdefault(example.before, example)
    return tuple(reversed(newest.values()))


def _example(node: Node) -> Example:
    sides = node.fields("an example", _PAIR, Example._fields, Example._fields)
    return Example(*(sides[side].text(f"`{side}`", LONGEST_TEXT) for side in Example._fields))


def _table(node: Node) -> Path:
    """A style may come from a stranger, and must not put any other of the user's files into a prompt."""
    name = node.text("the path of the examples", LONGEST_TEXT)
    folder = (node.path.resolve() if node.path.is_symlink() else node.path).parent
    table = folder / name
    real = Path(os.path.realpath(table))  # `resolve` raises on a loop of links
    if not real.is_relative_to(folder.resolve()):
        raise node.error(f"the table {name!r} must lie in the style file's folder or below it")
    if not (is_table(table) and is_table(real)):
        raise node.error(f"`examples` must be a list of {_PAIR}, or a CSV, TSV, JSON, Parquet or xlsx file")
    if not os.path.isfile(table):  # noqa: PTH113, since `is_file` raises on a name that is too long
        raise node.error(f"there is no table {str(table)!r}")
    return table


def _keep(node: Node) -> tuple[str, ...]:
    names = node.items("`keep`", "a list of names, such as [Acme Cloud]", MOST_ENTRIES)
    return tuple(dict.fromkeys(name.line("a name to keep", LONGEST_NAME) for name in names))


def _terms(node: Node, keep: tuple[str, ...], language: str) -> dict[str, str]:
    shape = 'a mapping, such as {login: sign-in, simply: ""}'
    terms: dict[str, str] = {}
    keys: dict[str, Node] = {}
    kept = set(map(folded, keep))
    for key, value in node.pairs("`terms`", shape, MOST_ENTRIES):
        term = key.line("a term", LONGEST_NAME)
        new = value.line(f"the replacement of {term!r}", LONGEST_NAME, needed=False)
        if (alike := folded(term)) in keys:
            raise key.error(f"the term {term!r} is given twice, here and at {keys[alike].place}")
        if term == new:
            raise key.error(f"the term {term!r} is its own replacement; to protect it, list it under `keep`")
        if alike in kept and alike != folded(new):
            raise key.error(f"the term {term!r} is also under `keep`, so it would never be replaced")
        terms[term], keys[alike] = new, key
    finder = Terms(terms, keep, language)
    for term, new in terms.items():
        if uses := finder.found(new):
            raise keys[folded(term)].error(
                f"{term!r} becomes {new!r}, which has the forbidden term {uses[0].term!r}; "
                "reword it, or list it under `keep`"
            )
    return terms
