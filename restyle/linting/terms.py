"""The forbidden terms in one of a file's texts."""

from collections.abc import Sequence
from typing import NamedTuple

from restyle.results import Edit
from restyle.styles.terms import Terms, TermUse
from restyle.text.placing import in_source, keeps_structure
from restyle.text.view import View


class Forbidden(NamedTuple):
    uses: Sequence[TermUse] = ()
    edits: Sequence[Edit] = ()  # for those that have a replacement


def forbidden_in(text: str, terms: Terms) -> Forbidden:
    """A string in a locale file has markup of its own, which the file's format leaves in."""
    view = View.of(text)
    if not (uses := terms.found(view.text)):
        return Forbidden()
    uses = [use._replace(start=view.starts[use.start], end=view.ends[use.end]) for use in uses]
    if keeps_structure(view, edits := terms.replacements(view.text), 0, len(view.text)):
        return Forbidden(uses, in_source(view, edits))
    return Forbidden([use._replace(replacement="") for use in uses])


def reason_of(uses: Sequence[TermUse]) -> str:
    terms = dict.fromkeys(repr(use.term) for use in uses)
    return f"has the forbidden term{'s' * (len(terms) > 1)} {', '.join(terms)}"
