"""The commands of LaTeX, the directives and roles of reST, and the keywords of gettext, inside a text."""

import re

from restyle.text.markup.marks import Kind, Marks

_ARGUMENT = r"\{(?>(?:[^{}]++|\{[^{}]*+\})*)\}"
_OPTION = r"\[[^\[\]\n]*+\]"
_BODY = r"(?>(?: \s*?\n (?P=indent) [ ] [^\n]*+ )*)"  # the lines that are indented further
_ADMONITIONS = "admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning"

_EMPHASIS = re.compile(r"(\\(?:emph|text(?:bf|it|sc|sl)|underline)\{)([^{}]*+)(\})")
_OPAQUE = re.compile(
    rf"""
      \\verb\*?(?P<fence>[^\w\s]).{{0,200}}?(?P=fence)
    | \\[a-zA-Z]++\*? (?>(?:{_OPTION}|{_ARGUMENT})*)
    | (?<![\w:]) (?>(?::[a-z][\w.+-]{{0,30}}+){{1,3}}) : (?=`)        # a role, before its text
    """,
    re.VERBOSE,
)
_LATEX_BLOCK = re.compile(
    rf"""
      \\begin\{{ (?P<name> (?:align|displaymath|eqnarray|equation|gather|lstlisting|math|minted|multline
                             |tikzpicture|verbatim)\*? ) \}} .*? (?: \\end\{{(?P=name)\}} | \Z )
    | \\(?:begin|end|item)\b (?>(?:{_OPTION}|{_ARGUMENT})*)
    """,
    re.VERBOSE | re.DOTALL,
)
# These are told by how their lines begin, which Markdown would take for code or for a heading.
_LINES = re.compile(
    rf"""
      ^[ ]*+ \.\.[ ] (?:{_ADMONITIONS}) :: (?>(?: \r?\n [ ]++ :[\w-]++: [^\r\n]*+ )*)
    | ^(?P<indent>[ ]*+) \.\.[ ] (?: (?:\|[^|\n]++\|[ ])? [\w-]++ (?>(?::[\w-]++)*) :: | _ ) [^\n]*+ {_BODY}
    | (?<=\w) :: [ ]*+ \r?\n \r? (?>(?: \n [ ] [^\n]*+ | \n \r? (?=\n) )+)      # a literal block
    | (?>(?: ^\#[:,.|][^\n]*+\n ){{0,50}}) ^(?:\#[~|][ ])? msg(?:ctxt|id_plural|id) [ \t]++ " [^\n]*+
      (?>(?: \n"[^\n]*+ )*)
    | ^msgstr (?:\[\d++\])? [ \t]++ "
    """,
    re.VERBOSE | re.MULTILINE,
)
_MAY_HAVE_COMMAND = re.compile(r"\\[a-zA-Z]|:`|::|\.\. _|msg(?:ctxt|id|str)")


def mark_commands(text: str, marks: Marks) -> None:
    if not _MAY_HAVE_COMMAND.search(text):
        return
    prose = marks.prose_of(text)
    for found in (*_LINES.finditer(text), *_LATEX_BLOCK.finditer(prose)):
        marks.mark(*found.span(), Kind.BLOCK)
    for found in _EMPHASIS.finditer(prose):
        marks.mark(*found.span(1), Kind.INLINE)
        marks.mark(*found.span(3), Kind.INLINE)
    # An emphasis is read through, so its command is blanked for the search, and its words are not.
    for found in _OPAQUE.finditer(_EMPHASIS.sub(lambda found: f"{' ' * len(found[1])}{found[2]} ", text)):
        if prose[found.start()] != " ":
            marks.mark(*found.span(), Kind.OPAQUE)
