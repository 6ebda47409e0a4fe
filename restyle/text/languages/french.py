"""The closed classes of French that the guards on meaning read, and its spacing."""

from restyle.text.languages.named import Named
from restyle.text.tokens import word_set


class French(Named):
    spaced_marks = word_set("? ! : ;")
    negators = word_set("ne n' pas jamais rien aucun aucune ni")
    near_negators = word_set("sans non guère impossible")
    not_negated = word_set("seulement")
    articles = word_set("le la les l' un une des du de d'")
    interrogatives = word_set("qui quoi quand où comment pourquoi combien quel quelle quels quelles est-ce")
    order_marks_roles = True
    symmetric = word_set("et ou mais ni avec est sont était étaient")
