"""What a program fills in or typesets: printf's conversions, nested braces, other templates, and formulas.

`{name}` and `$name` are not marked here, since the tokeniser locks them.
"""

import re
from collections.abc import Iterator
from functools import cache

from restyle.text.markup.marks import Kind, Marks
from restyle.text.tokens import BRACED, Span

# Tried after Babel's grammar, which knows only Python's conversions, and those with one flag at most.
_OTHER_CONVERSIONS = r"""
      %\#@\w++@                                                       # Apple's plural rules
    | % (?: \([^()\n%]++\) | <\w++> | \d++\$ | \[\d++\] | < )?        # a key or a position
      (?: [-+\#0,']{0,5}+ | [-+ \#0,']{1,5}+ (?= [\d.*] | l{0,2}[dif] ) )    # a space pads only numbers
      (?: \d++ | \*(?:\d++\$)? )? (?: \.(?: \*(?:\d++\$)? | \d*+ ) )?
      (?: (?:hh|ll|[hlLqjzt]) (?=[a-zA-Z]) )? [a-zA-Z@]               # C, Objective-C, Java, Go, strftime
    | % (?:\d++\$)? [-+\#0,]{0,4}+ \( [-+\#0,]{0,4}+ \d*+ (?:\.\d++)? [dfegEG] \b    # Java's flag `(`
"""
# A space and some punctuation are flags, so the grammars also match `100% sure` and `50%-off`.
_PERCENTAGE = re.compile(
    r"""
    (?: (?<=[\d}]) | (?<=[\d}][ ]) | (?<=_num_) | (?<=_num_[ ]) ) %
    (?: (?:\([^()\n%]++\))? [-+,.']*+ [ ] | [-+,.']++ [a-zA-Z]{2} )
    """,
    re.VERBOSE,
)
_AMBIGUOUS = re.compile(r"(?<=\d)%s|%[ ]")  # `100%sure`, and `what % said so`
_LETTERS = re.compile(r"[a-z]*+")
_TEMPLATES = re.compile(
    r"""
      % (?!s\w*+%s) \w{2,}+ %                                         # %NAME%, but not %sword%s
    | \$t? \( (?>(?: [^()\n]++ | \([^()\n]*+\) )+) \)                 # i18next's $t(key), and $(NAME)
    | \$ (?!_num_) _ \w++                                             # $_name_, which is no emphasis
    | @ (?<!\w@) (?:\.\w++)? :                                        # vue-i18n's @:key, @:(key), @:{'key'}
      (?: \w++ (?>(?:[./-]\w++)*) | \([^()\n]++\) | \{[^{}\n]++\} )
    | \[\[ [^\[\]\n]++ \]\]                                           # either half of [[a|b]] may be a target
    | : (?<!\S:) [a-z_]\w++ (?!:)                                     # Laravel's :name
    | \{% (?>(?: [^%{}\n]++ | %(?!\}) )*) %\}                         # Jinja's, whose `% i` is no conversion
    | </? \d\d? /?>                                                   # react-i18next's tags
    | <% (?>(?: [^<%]++ | <(?!%) | %(?!>) )*) %>                      # ERB and EJS
    | \\\( (?: [\w.]++ \) | (?>(?: [^\\]++ | \\[^()] )*) \\\) )       # Swift's \(name), and TeX's \(x\)
    """,
    re.VERBOSE,
)
# The closing sign begins no price or variable.
_FORMULA = re.compile(
    r"""
      \$ (?<![\w$\\]\$) (?: (?P<inline>[^$\n]++) | \$ (?P<display>[^$]++) \$ ) \$ (?![\w${])
    | \\\[ (?P<bracketed> (?>(?: [^\\]++ | \\[^\[\]] )+) ) \\\]
    """,
    re.VERBOSE,
)
_OPERATOR = re.compile(r"[=^]|\\[a-zA-Z]{2}|\w ?[<>+] ?\w")
_PRICES = re.compile(r"\A[\s\d]|\s\Z|\s\d[\d.,]*+\Z")
_BRACE = re.compile(r"[{}]")
# An address that runs into braces takes all of them, unless they hold a space.
_ONE_TOKEN = re.compile(rf"(?<![\w/=?&#.:}}-]){BRACED}|(?=\S++\Z){BRACED}")


def mark_placeholders(text: str, marks: Marks) -> None:
    """One inside other markup, as in a link's target, is left to that."""
    spans = [*placeholders(text), *_nested_braces(text, marks)]
    for start, end in [span for span in spans if marks.is_prose(span[0], span[0] + 1)]:
        marks.mark(start, end, Kind.OPAQUE)


def placeholders(text: str) -> list[Span]:
    """They may overlap, where two grammars read the same characters differently."""
    spans = [match.span() for match in _TEMPLATES.finditer(text)]
    spans += [match.span() for match in _FORMULA.finditer(text) if _is_formula(match)]
    if "%" in text:
        closing = {end - 1 for _, end in spans if text[end : end + 1] == " "}  # as in `%NAME% said`
        spans += [span for span in _conversions(text) if span[0] not in closing]
    return spans


@cache
def _conversion_pattern() -> re.Pattern[str]:
    from babel.messages.catalog import PYTHON_FORMAT  # slow to import, and few texts have a `%`

    return re.compile(f"%% | (?:{PYTHON_FORMAT.pattern}) (?<!%) | {_OTHER_CONVERSIONS}", re.VERBOSE)


def _conversions(text: str) -> Iterator[Span]:
    for match in _conversion_pattern().finditer(text):
        written, (start, end) = match[0], match.span()
        if written == "%%" or _PERCENTAGE.match(text, start):
            continue
        # A word may follow a string. Other letters are a unit (`%ds`), or prose that only looks like one.
        is_string = written[-1] in "s@" and not _AMBIGUOUS.match(text, start)
        letters = None if is_string else _LETTERS.match(text, end)
        yield start, letters.end() if letters else end


def _is_formula(match: re.Match[str]) -> bool:
    """Not what lies between two prices, as in `$5 and 6$`, or between Markdown's escaped brackets."""
    body = match["inline"] or match["display"] or match["bracketed"]
    if _OPERATOR.search(body) or (body[0] in "\r\n" and body[-1] == "\n"):
        return True
    return not match["bracketed"] and not _PRICES.search(body)


def _nested_braces(text: str, marks: Marks) -> list[Span]:
    """The outermost pairs that are no single token: `{total:{width}}`, `a.com/{{ id }}`, or several lines."""
    opened: list[int] = []
    pairs: list[Span] = []
    for brace in _BRACE.finditer(text):
        if not marks.is_prose(*brace.span()):
            continue
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            start = opened.pop()
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, brace.end()))
    return [pair for pair in pairs if not _ONE_TOKEN.fullmatch(text, *pair)]
