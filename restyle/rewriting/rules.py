"""What a style's owner has laid down, which holds whatever the method writes: terms and corrections."""

from collections.abc import Sequence

from restyle.method import Candidate
from restyle.quality.check import CERTAIN
from restyle.results import Rewrite, edited
from restyle.rewriting.rerank import Choice, NBest, first_valid, is_valid
from restyle.styles.guide import StyleGuide
from restyle.styles.terms import Terms
from restyle.text.diffs import diff
from restyle.text.languages.neutral import Language
from restyle.text.protection import keep_pattern
from restyle.text.quotations import short_quotations
from restyle.text.view import View

_CORRECTED, _TERMS = "as in the style's examples", "terms replaced"


class Corrections:
    """An example's `before` becomes its `after`, and an `after` stays. The later example wins."""

    def __init__(self, guide: StyleGuide) -> None:
        pairs = [*((after, after) for _, after in guide.examples), *guide.examples]
        # A passage, or a file's text, comes with its markup hidden.
        shown = [(View.of(before).text, View.of(after).text) for before, after in pairs]
        self._written, self._shown = ({_key(old): new for old, new in found} for found in (pairs, shown))
        self._exact = dict(guide.examples)  # which may correct only a space or an apostrophe
        self.edit_quotations = any(
            before[start:end] not in after
            for before, after in shown
            for start, end in short_quotations(before)
        )

    def of_source(self, source: str) -> str | None:
        if (after := self._exact.get(source.strip())) is not None:
            return source.replace(source.strip(), after)
        return self._of(source, self._written)

    def of_passage(self, text: str) -> str | None:
        return self._of(text, self._shown)

    @staticmethod
    def _of(text: str, known: dict[str, str]) -> str | None:
        if (after := known.get(_key(text))) is None:
            return None
        return text if _key(after) == _key(text) else text.replace(text.strip(), after.strip())


class Rules:
    def __init__(
        self, guide: StyleGuide, corrections: Corrections, language: Language, keep: Sequence[str]
    ) -> None:
        """`keep` is the caller's, besides the guide's."""
        self._name, self._corrections, self._language = guide.name, corrections, language
        self.keep = keep_pattern([*guide.keep, *keep])
        self._terms = Terms(guide.terms, [*guide.keep, *keep], language)

    def corrected(self, source: str) -> Rewrite | None:
        """Of a whole text that is an example. Its owner may have changed a number or a link."""
        text = self._corrections.of_source(source)
        if text is None or self.has_term(View.of(text).text) or not self._keeps(source, text):
            return None
        edits = tuple(diff(source, 0, len(source), text, self._language))
        return Rewrite(
            source, text, self._name, "changed" if edits else "already", 1.0, edits, (_CORRECTED,), 1.0
        )

    def is_example(self, text: str) -> bool:
        return self._corrections.of_passage(text) is not None

    def has_term(self, text: str) -> bool:
        return bool(self._terms.found(text))

    def may_edit_quotation(self, quoted: str) -> bool:
        """If it has a forbidden term, as a button's label may, or if some example edits a quotation."""
        return self._corrections.edit_quotations or self.has_term(quoted)

    def settled(self, n_best: NBest) -> Choice | None:
        """For a passage that is an example, so that no method need be asked."""
        if (text := self._corrections.of_passage(n_best.passage.text)) is None:
            return None
        return self._certain(n_best, self._mended(Candidate(text, (_CORRECTED,))))

    def enforced(self, n_best: NBest) -> NBest:
        """Terms are replaced in each candidate. One that still has any is dropped, if another will do."""
        candidates = list(map(self._mended, n_best.candidates))
        clean = [candidate for candidate in candidates if not self.has_term(candidate.text)]
        will_do = clean == candidates or any(is_valid(n_best, candidate) for candidate in clean)
        return n_best._replace(candidates=clean if will_do else candidates)

    def allows(self, n_best: NBest, candidate: Candidate) -> bool:
        mended = self._mended(candidate)
        return not self.has_term(mended.text) and is_valid(n_best, mended)

    def at_least(self, n_best: NBest, choice: Choice) -> Choice:
        """A passage that was left as it is still has its terms replaced."""
        if (
            choice.edits
            or (mended := self._mended(Candidate(n_best.passage.text))).text == n_best.passage.text
        ):
            return choice
        replaced = first_valid(n_best._replace(candidates=[mended]))
        has_no_other_fault = choice.is_withheld or choice.is_needless
        return replaced._replace(check=CERTAIN if has_no_other_fault else choice.check)

    def _certain(self, n_best: NBest, candidate: Candidate) -> Choice | None:
        if not is_valid(n_best, candidate):
            return None
        return first_valid(n_best._replace(candidates=[candidate]))._replace(check=CERTAIN)

    def _mended(self, candidate: Candidate) -> Candidate:
        if not (edits := self._terms.replacements(candidate.text)):
            return candidate
        text, steps = edited(candidate.text, edits), (*candidate.steps, _TERMS)
        return candidate._replace(text=text, steps=steps, stretches=())

    def _keeps(self, source: str, text: str) -> bool:
        return not self.keep or all(found[1] in text for found in self.keep.finditer(source))


def _key(text: str) -> str:
    return " ".join(text.replace("’", "'").split())
