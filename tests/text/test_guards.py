"""Each guard sees its fault, and passes a rewrite that only looks like one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from restyle.text import guards
from restyle.text.languages import ENGLISH, language_named

GUARDS = [
    guards.changes_a_question,
    guards.changes_a_negation,
    guards.drops_a_repetition,
    guards.swaps_participants,
    guards.drops_a_name,
    guards.translates,
]


def both_ways(guard, code, one, other):
    return [guard(*pair, language_named(code)) for pair in ((one, other), (other, one))]


@pytest.mark.parametrize(
    ("code", "question", "assertion"),
    [
        ("en", "Is the pool heated?", "The pool is heated!"),
        ("en", "Is the pool heated?", "the pool is heated"),
        ("en", "Can you swim?", "You can swim."),
        ("en", "It rained. Did it stop? Why?", "It rained. It stopped. Why?"),
        ("en", '"Was it late?"', '"It was late."'),
        ("es", "¿Está abierto?", "Está abierto."),
        ("es", "¿Está abierto", "Está abierto."),
        ("zh", "汤是冷的吗？", "汤很好喝。"),
        ("el", "Είναι ανοιχτό;", "Είναι ανοιχτό."),
        ("el", "Είναι ανοιχτό\u037e", "Είναι ανοιχτό."),
        ("ar", "هل المطعم مفتوح؟", "المطعم مفتوح."),
    ],
)
def test_a_question_and_an_assertion_differ(code, question, assertion):
    assert both_ways(guards.changes_a_question, code, question, assertion) == [True, True]


@pytest.mark.parametrize(
    ("code", "one", "other"),
    [
        ("en", "Is the pool cold?", "Is the pool warm?!"),
        ("en", "What? Why?", "Why?"),
        ("en", "ok, why is it shut", "Why is it closed?"),
        ("en", "didn't u see it", "Did you not see it?"),
        ("en", "Send me the file.", "Could you please send me the file?"),
        ("en", 'She asked "why?" and left.', "She asked why and left."),
        ("en", "See https://example.com/a?b=1 now.", "Look now."),
        ("en", "It rained; we left.", "It rained. We left."),
        ("de", "warum ist es zu", "Warum ist es geschlossen?"),
        ("zh", "汤是冷的吗", "汤是热的吗？"),
    ],
)
def test_what_changes_no_question(code, one, other):
    assert both_ways(guards.changes_a_question, code, one, other) == [False, False]


@pytest.mark.parametrize(
    ("code", "negative", "positive"),
    [
        (
            "en",
            "The room was dirty. It is not on the ground floor.",
            "The room was clean. It is on the ground floor.",
        ),
        ("en", "Members can't edit a check.", "Members can edit a check."),
        ("en", "it doesnt work offline", "It works offline."),
        ("en", "There is no parking.", "There is parking."),
        ("en", "Tea is not free, but cake is extra.", "Tea is free, but cake is not extra."),
        ("de", "Der Aufzug funktioniert nicht.", "Der Aufzug funktioniert."),
        ("de", "Wir haben keinen Parkplatz.", "Wir haben einen Parkplatz."),
        ("fr", "Il n'est pas ouvert le lundi.", "Il est ouvert le lundi."),
        ("es", "No aceptan tarjetas.", "Aceptan tarjetas."),
        ("pt", "O museu não abre hoje.", "O museu abre hoje."),
        ("ru", "Лифт не работает.", "Лифт работает."),
    ],
)
def test_a_negation_is_lost_or_added(code, negative, positive):
    assert both_ways(guards.changes_a_negation, code, negative, positive) == [True, True]


@pytest.mark.parametrize(
    ("code", "one", "other"),
    [
        ("en", "We cannot sign you in.", "We can't sign you in."),
        ("en", "We are unable to open it.", "We can't open it."),
        ("en", "Your card was declined.", "We couldn't take your card."),
        ("en", "I don't want nothing.", "I do not want anything."),
        ("en", "It is not only cheap but fast.", "It is cheap and fast."),
        ("en", "Order no. 12 came.", "Order number 12 came."),
        ("en", "It has no stops.", "It has 0 stops."),
        ("en", "No, it opens at nine.", "It opens at nine."),
        ("fr", "Je sais pas.", "Je ne sais pas."),
        ("pt", "Ele mora no centro.", "Ele mora perto do centro."),
        ("sv", "Hissen fungerar inte.", "Hissen fungerar."),  # it has no list
    ],
)
def test_what_changes_no_negation(code, one, other):
    assert both_ways(guards.changes_a_negation, code, one, other) == [False, False]


@pytest.mark.parametrize(
    ("code", "source", "rewrite", "drops"),
    [
        (
            "en",
            "the bus was late the bus was late the bus was late",
            "the bus was early the bus was early",
            True,
        ),
        ("en", "Never again. It was dear. Never again.", "Never again. It was cheap.", True),
        ("en", "Go away, go away and go away!", "Please go away.", True),
        ("zh", "送餐太慢，送餐太慢，送餐太慢", "送餐很快", True),
        ("en", "The bus was late, the bus was late.", "The bus was early, the bus was early.", False),
        ("en", "The bus was late, the bus was late.", "The bus was late, the coach came slowly.", False),
        ("en", "It was very very very very late.", "It was very late.", False),
        ("en", "Take bus 4, bus 7 or bus 9.", "Take bus 4, 7 or 9.", False),
    ],
)
def test_a_repeated_clause_is_dropped(code, source, rewrite, drops):
    assert guards.drops_a_repetition(source, rewrite, language_named(code)) is drops


@pytest.mark.parametrize(
    ("code", "one", "other", "swaps"),
    [
        ("en", "Ann Lee paid Bob yesterday.", "Bob paid Ann Lee yesterday.", True),
        ("en", "The waiter shouted at a guest.", "A guest shouted at the waiter.", True),
        ("en", "I owe them money.", "They owe me money.", True),
        ("en", "Fly from Oslo to Rome.", "Please fly from Rome to Oslo.", True),
        ("en", "Ann was paid by Bob.", "Bob was paid by Ann.", True),
        ("fr", "Le chien suit le chat.", "Le chat suit le chien.", True),
        ("en", "Ann was paid by Bob.", "Ann paid Bob.", True),
        ("en", "The team is owned by your company.", "The team owns your company.", True),
        ("en", "{file} has been deleted by {user}.", "{file} deleted {user}.", True),
        ("en", "{x} was deleted by {x}.", "{x} deleted {x}.", True),
        ("en", "{x} emailed {x} today.", "{x} has emailed {x}.", False),
        ("en", "Ann was paid by Bob.", "Bob paid Ann.", False),
        ("en", "The door was closed by noon.", "The door closed by noon.", False),
        ("en", "Bring tea and cake or milk.", "Bring cake and milk or tea.", False),
        ("en", "My airline is Acme.", "Acme is my airline.", False),
        ("en", "Ann paid Bob and Bob paid Ann.", "Bob paid Ann and Ann paid Bob.", False),
        ("de", "Heute kommt er.", "Er kommt heute.", False),
    ],
)
def test_two_participants_swap_places(code, one, other, swaps):
    assert both_ways(guards.swaps_participants, code, one, other) == [swaps, swaps]


@pytest.mark.parametrize(
    ("code", "source", "rewrite", "drops"),
    [
        ("en", "The soup was cold on Monday.", "The soup was hot.", True),
        ("en", "Please write to Ann Lee first.", "Write to us first.", True),
        ("en", "Please write to Ann Lee first.", "Ask Lee first.", False),
        ("en", "We went to Polland then.", "We went to poll land.", False),
        ("en", "Sorry that Im late.", "Sorry for the delay.", False),
        ("en", "Error: Invalid input given.", "Check your input.", False),
        ("en", "How to Manage Your Settings", "Settings", False),
        ("de", "Wir essen heute Suppe.", "Wir essen heute.", False),
    ],
)
def test_a_name_is_dropped(code, source, rewrite, drops):
    assert guards.drops_a_name(source, rewrite, language_named(code)) == drops


@pytest.mark.parametrize(
    ("code", "source", "rewrite", "translates"),
    [
        ("en", "Ihre Anfrage wurde erhalten.", "We got your request.", True),
        ("en", "Su solicitud ha sido recibida.", "We got your request.", True),
        ("en", "Thanks. Votre demande a été reçue.", "Thanks. We got your request.", True),
        ("en", "Type спасибо in order to go on.", "Type thanks to go on.", True),
        ("en", "Type спасибо in order to go on.", "To go on, type спасибо.", False),
        ("en", "Ihre Anfrage wurde erhalten.", "Wir haben deine Nachricht bekommen.", False),
        ("en", "Commence utilisation forthwith.", "Start using it now.", False),
        ("en", "Fine ¯\\_(ツ)_/¯", "That is fine.", False),
        ("de", "Your request has been received by the team.", "Wir haben deine Anfrage.", True),
        ("de", "Ihre Anfrage wurde erhalten.", "Wir haben deine Nachricht bekommen.", False),
        ("zh", "非常感谢您！", "谢谢！", False),
        ("ru", "Безусловно, разумеется.", "Да.", False),
        ("hi", "आपका अनुरोध प्राप्त हो गया है।", "तुम्हारा अनुरोध मिल गया।", False),
        ("ja", "ファイルは削除されました。", "消しました。", False),
    ],
)
def test_a_foreign_text_is_translated(code, source, rewrite, translates):
    assert guards.translates(source, rewrite, language_named(code)) == translates


def test_a_quotation_of_any_length_is_altered():
    source = f'She wrote "{"the soup was cold and " * 9}we left" to us.'
    assert guards.alters_a_quotation(source, source.replace("left", "stayed"))
    assert not guards.alters_a_quotation(source, source.replace("wrote", "said"))


@given(
    st.lists(
        st.sampled_from([*"?;.,\"'¿吗\n", " ", " ", "not ", "no", "1", "a", "it ", "please ", "can you go"])
    ),
    st.sampled_from(["en", "de", "fr", "zh", "und"]),
)
def test_no_guard_faults_a_copy_or_fails_on_an_empty_text(parts, code):
    text, language = "".join(parts), language_named(code)
    for guard in GUARDS:
        assert not guard(text, text, language)
        assert {guard(text, "", language), guard("", text, language)} <= {True, False}


@given(st.permutations(["cook", "guest", "owner", "driver"]), st.sampled_from(["thanked", "waited for"]))
def test_each_fault_is_seen_by_its_guard_alone(people, verb):
    def clause(first, second, negator=""):
        return f"the {people[first]} {negator}{verb} the {people[second]}"

    source = f"{clause(0, 1)}, {clause(2, 3)}, {clause(2, 3)}, all in Oslo, спасибо."
    damaged = [
        source.replace(".", "?"),
        source.replace(clause(0, 1), clause(0, 1, "never ")),
        f"{clause(0, 1)}, {clause(2, 3)}, all in Oslo, спасибо.",
        source.replace(clause(0, 1), clause(1, 0)),
        source.replace("Oslo", "town"),
        source.replace("спасибо", "thanks"),
    ]
    for guard in GUARDS:
        assert [guard(source, text, ENGLISH) for text in damaged] == [other is guard for other in GUARDS]
