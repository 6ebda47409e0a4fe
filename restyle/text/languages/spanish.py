"""The closed classes of Spanish that the guards on meaning read."""

from restyle.text.languages.named import Named
from restyle.text.tokens import word_set


class Spanish(Named):
    negators = word_set("no nunca jamás nada nadie ni ningún ninguno ninguna tampoco")
    near_negators = word_set("sin apenas imposible")
    not_negated = word_set("solo sólo solamente obstante")
    articles = word_set("el la los las un una unos unas")
    interrogatives = word_set(
        "qué quién quiénes cuándo dónde adónde cómo cuál cuáles cuánto cuánta cuántos cuántas"
    )
