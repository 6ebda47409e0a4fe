"""The closed classes of Portuguese that the guards on meaning read."""

from restyle.text.languages.named import Named
from restyle.text.tokens import word_set


class Portuguese(Named):
    negators = word_set("não nao nunca jamais nada ninguém nem nenhum nenhuma tampouco")
    near_negators = word_set("sem impossível")
    not_negated = word_set("só apenas somente obstante")
    articles = word_set("o a os as um uma uns umas")
    interrogatives = word_set("quem quando onde como qual quais quanto quanta quantos quantas cadê")
