"""Which capitals mark a name, and which only begin a sentence or add emphasis. Doubt counts as a name."""

from collections.abc import Iterator, Sequence

from restyle.text.languages.neutral import Language
from restyle.text.lexicon import Lexicon
from restyle.text.tokens import Token


def is_title(text: str, tokens: Sequence[Token], language: Language) -> bool:
    """Whether A Sentence Is Written Like This, OR LIKE THIS, so that its capitals say nothing."""
    if language.learns_capitals:  # three nouns in a row would pass for one
        return False
    initials = [
        text[token.start]
        for token in tokens
        if token.word[0].isalpha()
        and token.word not in language.lower_in_titles
        and token.word not in language.always_capital
    ]
    return len(initials) > 1 and all(map(str.isupper, initials))


def find_names(text: str, tokens: Sequence[Token], lexicon: Lexicon) -> Iterator[int]:
    """The places in one sentence of the tokens that belong to names."""
    if text[tokens[0].start : tokens[-1].end].islower():
        return
    words = [token.word for token in tokens] + [""]  # the blank stands before the first and after the last
    first = next((index for index, word in enumerate(words) if word[:1].isalpha()), 0)
    language = lexicon.language
    title = is_title(text, tokens, language)
    for run in _capitalised_runs(text, tokens, language):
        subject = words[run.stop] in language.after_subjects
        emphatic = not subject and (run.start == first or words[run.start - 1] in language.before_emphasis)
        named = False
        for index in run:
            word, written = words[index], text[tokens[index].start : tokens[index].end]
            if word in language.inside_names:
                pass  # goes with the word before
            elif word in lexicon.nameless:
                named = False
            elif written.isupper():
                named = not lexicon.is_ordinary(word)
            elif title:
                goes_on = (named or words[index - 1] in language.before_names) and not _is_function_word(
                    word, language
                )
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
        if named and words[run.stop] in language.possessives:
            yield run.stop


def _is_function_word(word: str, language: Language) -> bool:
    return word in language.after_subjects | language.before_emphasis | language.lower_in_titles


def _capitalised_runs(text: str, tokens: Sequence[Token], language: Language) -> list[range]:
    runs: list[range] = []
    for index, token in enumerate(tokens):
        written = text[token.start : token.end]
        if written == written.lower() or not written[0].isalpha() or token.word in language.always_capital:
            continue
        if any(near.word in language.endings for near in tokens[index : index + 2]):
            continue
        between = [near.word for near in tokens[runs[-1].stop : index]] if runs else []
        if runs and len(between) <= 1 and language.inside_names.issuperset(between):
            runs[-1] = range(runs[-1].start, index + 1)
        else:
            runs.append(range(index, index + 1))
    return runs
