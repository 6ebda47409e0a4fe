"""The closed classes of Russian that the guards on meaning read."""

from restyle.text.languages.named import Named
from restyle.text.tokens import word_set


class Russian(Named):
    negators = word_set("не нет ни никогда никто никого никому ничто ничего нигде никуда никак нельзя")
    near_negators = word_set("без нету вряд невозможно")
    not_negated = word_set("только")
    interrogatives = word_set(
        "кто что чего где куда откуда когда как почему зачем сколько какой какая какие разве"
    )
