"""The closed classes of German that the guards on meaning read."""

from restyle.text.languages.named import Named
from restyle.text.tokens import word_set


class German(Named):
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
