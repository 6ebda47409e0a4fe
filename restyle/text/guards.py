"""Changes of meaning that the form of a source and its rewrite shows, with no model.

Each is made to be right when it says yes, and misses a fault that comes with a wide rewording. The caller
says whether a style may make the change, as one of sentiment negates and a plain one drops a repetition.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby, product

from restyle.text.languages.identifying import is_foreign
from restyle.text.languages.neutral import Language
from restyle.text.languages.unspaced import RUN
from restyle.text.lexicon import script_of
from restyle.text.quotations import quotations
from restyle.text.sentences import NUMBER_LABEL, sentences_of
from restyle.text.tokens import NUMBER, Token
from restyle.text.view import OPAQUE
from restyle.text.words import Words

# Greek writes its mark as a semicolon.
_QUESTION_MARK = re.compile(r"[?¿？؟\u037e՞፧‽⁇⁈⁉]|(?<=[\u0386-\u03ce\u1f00-\u1ffc]);")
_FINISHED = re.compile(r"[.!。！।]\W*+\Z")
_ELISION = re.compile(r"(?<=\w')(?=\w\w)")  # `n'est` is two words, and `n't` one
_LETTERS = re.compile(r"[^\W\d_]{3,}")  # so `I` and `Im` are no names
_STEM = 4  # letters, by which `works` is `work`
_ENDING = re.compile(r"(?<=\w\w)e?[sd]?\Z")  # by which `owns` is `owned`
_FEWEST_TO_TELL = 3  # words, of a sentence's language
_SCOPE = 2  # words after a negator
_LONGEST_REPEATED = 32  # words
_LONGEST_PARTICIPANT, _LONGEST_RELATION = 3, 4


def changes_a_question(source: str, rewrite: str, language: Language) -> bool:
    """Whether a question becomes an assertion, or the reverse.

    A question may be given the mark that it lacked, and an order may become a request or come from one.
    """
    old, new = _questions(source, language), _questions(rewrite, language)
    before, after = sum(old), sum(new)
    if before == after or (before and after and len(old) != len(new)):  # sentences were joined or split
        return False
    asking, other = (source, rewrite) if before > after else (rewrite, source)
    clauses = list(_clauses(other, language))
    if language.request and (request := language.request.search(asking)):
        orders = (clause[clause[0] in language.courtesies :][:1] for clause in clauses)
        if (request["verb"].lower(),) in orders:
            return False
    if before > after and _FINISHED.search(rewrite):
        return True
    unmarked = sum(language.reads_as_question(clause) for clause in clauses)
    return unmarked <= min(before, after)


def changes_a_negation(source: str, rewrite: str, language: Language) -> bool:
    """Whether words that one text negates are affirmed in the other. Never, without a list of negators."""
    old, new = list(_clauses(source, language)), list(_clauses(rewrite, language))
    is_lost, is_added = _is_affirmed(old, new, language), _is_affirmed(new, old, language)
    before, after = (sum(word in language.negators for clause in of for word in clause) for of in (old, new))
    return (is_lost and before > after) or (is_added and before < after) or (is_lost and is_added)


def drops_a_repetition(source: str, rewrite: str, language: Language) -> bool:
    """Whether a clause that the source repeats is there fewer times, even with some of its words changed."""
    clauses = list(_clauses(source, language))
    words = tuple(word for clause in clauses for word in clause)
    repeated = {clause for clause, uses in Counter(clauses).items() if uses > 1}
    repeated.update(
        words[start : start + size]
        for size in range(2, _LONGEST_REPEATED + 1)
        for start in range(len(words) - 2 * size + 1)
        if words[start : start + size] == words[start + size : start + 2 * size]
    )
    before, after = Counter(words), Counter(word for clause in _clauses(rewrite, language) for word in clause)
    for clause in repeated:
        kept = [word for word in clause if after[word]]
        is_shorter = 2 * (before.total() - after.total()) >= len(clause)
        if len(set(clause)) > 1 and kept and is_shorter and all(after[word] < before[word] for word in kept):
            return True
    return False


def swaps_participants(source: str, rewrite: str, language: Language) -> bool:
    """Whether `Ann paid Bob` becomes `Bob paid Ann`. Never, in a language whose word order is freer."""
    if not language.order_marks_roles:
        return False
    old, new = set(_relations(source, language)), set(_relations(rewrite, language))
    return any((right, relation, left) in new - old for left, relation, right in old - new)


def drops_a_name(source: str, rewrite: str, language: Language) -> bool:
    """Whether capitalised words in mid-sentence leave no trace. Never, where nouns may have capitals."""
    if not language.capitals_mark_names:
        return False
    kept = _stems(rewrite)
    for tokens in sentences_of(source, language):
        spelt = [source[token.start : token.end] for token in tokens]
        if not any(len(word) >= _STEM and word.islower() for word in spelt):  # it may be a heading
            continue
        for is_name, run in groupby(enumerate(spelt), lambda placed: placed[1].istitle()):
            places, words = zip(*run, strict=True)
            is_inside = places[0] and spelt[places[0] - 1].isalpha()
            if is_name and is_inside and (stems := _stems(" ".join(words))) and stems.isdisjoint(kept):
                return True
    return False


def replaces_a_lone_word(source: str, rewrite: str, language: Language) -> bool:
    """Whether a text of one word, which does not show in what sense it is meant, gets other words."""
    old, new = ([word for clause in _clauses(of, language) for word in clause] for of in (source, rewrite))
    return len(old) == 1 and old != new


def translates(source: str, rewrite: str, language: Language) -> bool:
    """Whether the words of some script are all gone, or a sentence that is surely in another language is."""
    if not source.isascii() and _scripts(_LETTERS.findall(source)) - _scripts(filter(str.isalpha, rewrite)):
        return True
    kept = set(language.words(rewrite))
    for tokens in sentences_of(source, language):
        words = [token.word for token in tokens if token.word.isalpha()]
        is_gone = len(words) >= _FEWEST_TO_TELL and 3 * sum(word in kept for word in words) <= len(words)
        if is_gone and is_foreign(source[tokens[0].start : tokens[-1].end], language):
            return not is_foreign(rewrite, language)
    return False


def alters_a_quotation(source: str, rewrite: str) -> bool:
    """Or drops one. Rewriting keeps the short ones, unless a style file has reason to edit them."""
    return any(source[start:end] not in rewrite for start, end in quotations(source))


def _scripts(words: Iterable[str]) -> set[str]:
    """But for Latin, from which every language borrows. Japanese writes one word in any of three."""
    return {"unspaced" if RUN.match(word) else script_of(word) for word in words} - {"LATIN"}


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in _LETTERS.findall(text.casefold())}


def _questions(text: str, language: Language) -> list[bool]:
    """Whether each sentence has the mark, outside its addresses and quotations."""
    quoted = {end for _, end in quotations(text)}

    def is_mark(token: Token) -> bool:
        return token.start not in quoted and _QUESTION_MARK.match(text, token.start) is not None

    return [any(map(is_mark, tokens)) for tokens in sentences_of(text, language)]


def _clauses(text: str, language: Language) -> Iterator[Words]:
    """Their words and numbers, without marks, and without the `no.` of `no. 12`."""
    labels = {label.start() for label in NUMBER_LABEL.finditer(text)}
    for tokens in sentences_of(text, language):
        spelt = (
            text[t.start : t.end] if t.word == NUMBER else t.word for t in tokens if t.start not in labels
        )
        words = (word for whole in spelt for word in _ELISION.split(whole))
        for is_joint, run in groupby(words, lambda word: word in language.joints or word in ".:!?"):
            if not is_joint and (clause := tuple(word for word in run if any(map(str.isalnum, word)))):
                yield clause


def _is_affirmed(negating: Sequence[Words], others: Sequence[Words], language: Language) -> bool:
    """Whether the scope of some negator is in one of the `others`, and in none that is negative."""
    negative = language.negators | language.near_negators
    stems = [({word[:_STEM] for word in clause}, negative.isdisjoint(clause)) for clause in others]
    for scope in {scope for clause in negating for scope in _scopes(clause, language)}:
        affirming = [is_positive for found, is_positive in stems if found.issuperset(scope)]
        if affirming and all(affirming):
            return True
    return False


def _scopes(clause: Words, language: Language) -> Iterator[Words]:
    """The stems after each negator, or before one that ends its clause."""
    rest: list[str] = []
    places = []
    for word, following in zip(clause, (*clause[1:], ""), strict=True):
        if word not in language.negators:
            rest += [word[:_STEM]] * (word not in language.articles)
        elif following not in language.not_negated:
            places.append(len(rest))
    return (tuple(rest[place : place + _SCOPE] or rest[-_SCOPE:]) for place in places if rest)


def _relations(text: str, language: Language) -> Iterator[tuple[Words, Words, Words]]:
    """Each run of words within a clause, between a phrase and another. A passive gives its active too."""
    sizes = range(1, _LONGEST_PARTICIPANT + 1)
    places = count()  # placeholders keep their order, which tells apart those that are shown alike
    text = re.sub(re.escape(OPAQUE), lambda _: f"{{x{next(places)}}}", text)
    for clause in _clauses(text, language):
        words = tuple(
            language.subject_forms.get(word, word) for word in clause if word not in language.articles
        )
        for start, size in product(range(1, len(words)), range(1, _LONGEST_RELATION + 1)):
            end = start + size
            if language.symmetric.issuperset(words[start:end]):
                continue
            relation, auxiliaries = (
                tuple(_ENDING.sub("", word) for word in words[start:end]),
                words[start : end - 2],
            )
            is_passive = (
                size > 2
                and language.agent_marker in words[end - 1 : end]
                and language.symmetric.issuperset(auxiliaries)
            )
            for left, right in product(sizes, sizes):
                if left <= start and end + right <= len(words):
                    first, second = words[start - left : start], words[end : end + right]
                    yield first, relation, second
                    if is_passive:
                        yield second, relation[-2:-1], first
