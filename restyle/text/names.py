"""Which capitals mark a name, and which only begin a sentence or add emphasis. Doubt counts as a name."""

from collections.abc import Iterator, Sequence

from restyle.text.lexicon import AFTER_SUBJECTS, Lexicon
from restyle.text.tokens import Token, word_set

_INSIDE_NAMES = frozenset({"'s", "&", "of", "de", "la", "van", "von", "-", "."})
_BEFORE_EMPHASIS = word_set(
    "a an the am is are was were be been 's 'm 're n't not so very too really just and but , : -- ..."
)
_LOWER_IN_TITLES = word_set("a an the and but or at by for in of on to with n't")
_FUNCTION_WORDS = AFTER_SUBJECTS | _BEFORE_EMPHASIS | _LOWER_IN_TITLES


def is_title(text: str, tokens: Sequence[Token]) -> bool:
    """Whether A Sentence Is Written Like This, OR LIKE THIS, so that its capitals say nothing."""
    initials = [
        text[token.start]
        for token in tokens
        if token.word[0].isalpha() and token.word not in _LOWER_IN_TITLES and token.word != "i"
    ]
    return len(initials) > 1 and all(map(str.isupper, initials))


def find_names(text: str, tokens: Sequence[Token], lexicon: Lexicon) -> Iterator[int]:
    """The places in one sentence of the tokens that belong to names."""
    if text[tokens[0].start : tokens[-1].end].islower():
        return
    words = [token.word for token in tokens] + [""]  # the blank stands before the first and after the last
    first = next((index for index, word in enumerate(words) if word[:1].isalpha()), 0)
    title = is_title(text, tokens)
    for run in _capitalised_runs(text, tokens):
        subject = words[run.stop] in AFTER_SUBJECTS
        emphatic = not subject and (run.start == first or words[run.start - 1] in _BEFORE_EMPHASIS)
        named = False
        for index in run:
            word, written = words[index], text[tokens[index].start : tokens[index].end]
            if word in _INSIDE_NAMES:
                pass  # goes with the word before
            elif written.isupper():
                named = not lexicon.is_ordinary(word)
            elif title:
                goes_on = (named or words[index - 1] == "at") and word not in _FUNCTION_WORDS
                named = not lexicon.is_ordinary(word) or (goes_on and word not in lexicon.marked)
            elif not written[1:].partition("-")[0].islower() and written[1:2].isalpha():
                named = True  # McDonald, iPhone
            elif index == first and subject:
                named = len(run) > 1 or word not in lexicon.common
            elif index == first:
                named = not lexicon.is_ordinary(word)
            else:
                named = not (emphatic and word in lexicon.marked)
            if named:
                yield index
        if named and words[run.stop] == "'s":
            yield run.stop


def _capitalised_runs(text: str, tokens: Sequence[Token]) -> Iterator[range]:
    run = range(0)
    for index, token in enumerate(tokens):
        written = text[token.start : token.end]
        if written == written.lower() or not written[0].isalpha() or token.word in ("i", "n't"):
            continue
        if index + 1 < len(tokens) and tokens[index + 1].word == "n't":
            continue
        if run and (run.stop == index or (run.stop == index - 1 and tokens[run.stop].word in _INSIDE_NAMES)):
            run = range(run.start, index + 1)
        else:
            if run:
                yield run
            run = range(index, index + 1)
    if run:
        yield run
