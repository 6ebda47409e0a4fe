"""Pairs in which a person rewrote freely. Many rewrites would have done, and a small model that learns
theirs learns to make things up. The teacher's are more alike, and it can learn those (Zhou et al. 2020).
"""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, islice, starmap

from restyle.artifacts.schemas.pairs import ALSO_TAUGHT, CORRECTION, TEACHER, USER, Pair
from restyle.distillation.prompts import Prompt
from restyle.distillation.style_prompts import MOST_SHARED
from restyle.quality.profile import edit_shares
from restyle.styles.guide import Example, StyleGuide
from restyle.text.fingerprints import fingerprint

# Shares of a source that its rewrite has lost.
_FREE, _FREEST = 0.2, 0.6
_MOST_WORDS = 48


def _is_free(source: str, output: str) -> bool:
    return len(source.split()) <= _MOST_WORDS and edit_shares(source, output)[0] > _FREE


def free_pairs(pairs: Iterable[Pair], count: int, words: int) -> list[Pair]:
    """At most `count` sources and so many `words`. New pairs displace some, but bring in no old one."""
    if not count:  # as with thousands of pairs, which need not all be measured
        return []
    found = {(fingerprint(pair.source), pair.target): pair for pair in pairs if _is_free(*pair[:2])}
    first = [found[key] for key in sorted(found)[:count]]
    return first[: bisect_right(list(accumulate(len(pair.source.split()) for pair in first)), words)]


def guide_of_pairs(name: str, prompt: Prompt, pairs: Iterable[tuple[str, str]], language: str) -> StyleGuide:
    """The style file that the user would have written: the prompt's examples, and then the first pairs."""
    examples = dict([*prompt.examples[::-1], *islice(pairs, MOST_SHARED)])
    shown = tuple(starmap(Example, islice(examples.items(), MOST_SHARED)))
    description = prompt.description.removeprefix(f"{name}: ")
    return StyleGuide(name=name, description=description, examples=shown, language=language)


def reconciled(pairs: Sequence[Pair], corrections: Collection[Pair]) -> list[Pair]:
    """Where the user and the teacher have each rewritten a source. A correction always wins."""
    written = {pair[:4] for pair in corrections}
    corrected = {(pair.source, pair.target) for pair in corrections}
    taught = {
        (pair.source, pair.target) for pair in pairs if pair.kept and pair.origin == TEACHER
    } - corrected

    def decided(pair: Pair) -> Pair:
        if pair.origin != USER:
            is_corrected = pair.kept and (pair.source, pair.target) in corrected
            return pair.dropped("corrected") if is_corrected else pair
        if pair.kept and pair[:4] in written:
            return pair._replace(reason=CORRECTION)
        rivalled = [p for p in (pair, pair.turned_round()) if (p.source, p.target) in taught]
        if not (pair.kept and rivalled):
            return pair
        is_freest = edit_shares(*rivalled[0][:2])[0] > _FREEST
        return pair.dropped("too free") if is_freest else pair._replace(reason=ALSO_TAUGHT)

    return list(map(decided, pairs))
