"""The closed classes of German that the guards on meaning read, and where its sentences go on."""

import re

from restyle.text.languages.named import Named
from restyle.text.tokens import word_set

# ICU's list lacks most of these. The second kind may also be a sentence's last word.
_SHORTENED = word_set("bzw bspw bzgl evtl ggf inkl exkl zzgl sog vgl")
_MAY_END_A_SENTENCE = word_set("usw etc min std")
_ORDINAL = re.compile(r"\d{1,3}(?:\.\d\d?)?|[IVX]{1,7}")  # a year is none
_OTHER_NON_NOUNS = word_set(
    "ich du er sie es wir ihr man mir mich uns mein meine unser unsere ihre diese dieser dieses dies alle "
    "alles und aber oder doch denn wenn weil dass als ob obwohl trotzdem deshalb daher also auch nur noch "
    "schon dann danach da dort hier jetzt nun so sehr leider bitte danke ja in im an am auf aus bei beim für "
    "mit nach seit um von vom vor zu zum zur ist sind war waren hat hast habe haben kann kannst können"
)


class German(Named):
    abbreviations = _SHORTENED | _MAY_END_A_SENTENCE
    negators = word_set(
        "nicht nie niemals nichts niemand niemandem niemanden nirgends nirgendwo weder keineswegs "
        "kein keine keinem keinen keiner keines keins"
    )
    near_negators = word_set("ohne kaum nein nix selten unmöglich")
    not_negated = word_set("nur wahr")
    articles = word_set("der die das dem den des ein eine einem einen einer eines")
    interrogatives = word_set(
        "wer wen wem was wann wo wie warum wieso weshalb woher wohin welche welcher welches"
    )

    def is_shortened(self, written: str) -> bool:
        return written.lower() in _SHORTENED or super().is_shortened(written)

    def goes_on(self, written: str, following: str) -> bool:
        """Every noun has a capital, so one shows a new sentence only on a word that cannot be a noun."""
        if written.lower() in _MAY_END_A_SENTENCE:
            return not following[0].isupper()
        classes = self.articles, self.interrogatives, self.negators, self.near_negators, _OTHER_NON_NOUNS
        may_be_noun = following[0].isalpha() and not any(following.lower() in words for words in classes)
        return (may_be_noun and _ORDINAL.fullmatch(written) is not None) or super().goes_on(
            written, following
        )
