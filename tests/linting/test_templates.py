"""What a site's generator or a template's engine reads is no prose, and the prose around it is checked.

In each pattern, `§` is a `log in` that must be mended, and every `login` or `log in` must stay.
"""

import time

import pytest
from typer.testing import CliRunner

from restyle.cli.app import app
from restyle.formats import html_page, markdown
from restyle.text.view import View

STYLE = """\
name: house
language: en
description: Plain words.
terms: {log in: sign in, login: sign-in, café's menu: café's list, Q&A page: Q&A list}
"""
PAGES = pytest.mark.parametrize("name", ["a.md", "a.html"])


@pytest.fixture
def fixed(write):
    def fix(name, content):
        path, options = write(name, content), ["--style", str(write("style.yaml", STYLE)), "--terms-only"]
        result = CliRunner().invoke(app, ["fix", name, *options], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return path.read_bytes().decode()

    return fix


@pytest.fixture(params=["\n", "\r\n"], ids=["lf", "crlf"])
def mends(fixed, request):
    def check(name, pattern):
        pattern = pattern.replace("\n", request.param)
        assert fixed(name, pattern.replace("§", "log in")) == pattern.replace("§", "sign in")

    return check


@PAGES
@pytest.mark.parametrize(
    "front",
    [
        "---\n\ntitle: How to log in\nslug: login\n---",
        "---\n# the login page\n\nslug: login\n---",
        "---\n# the login page\n---",
        "---\nsidebar.label: log in\n---",
        "---\n'og:title': log in\n---",
        "---\nlast step: log in\n---",
        "---\n  slug: login\n--- ",
        "---\nslug: login\n...",
        "---\ntitle: Help: log in\n---",
        "---\n\ntitle: {{ site }}\ntags:\n- login\n---",
        "\n---\nslug: login\n---",
        "---js\nconst slug = login\n---",
        '+++\n[extra]\ntemplate = "login"\n+++',
        '+++\n\n# the login page\nextra.template = "login"\n+++',
        "---\n---",
    ],
)
def test_front_matter_stays(mends, name, front):
    mends(name, front + "\nNow §.\n\n---\n\nThen §.\n")


@PAGES
@pytest.mark.parametrize(
    "pattern",
    [
        "---\nPlease §.\n",
        "---\nPlease §.\n\n---\n",
        "---\n\n# How to §\n\n---\n",
        "---\n\n# Help\n\nNote: you must §.\n\nThen §.\n\n---\n",
        "---\n\n- First: §\n- Then §\n\n...\n",
        '---\n\n"Now § \\UFFFFFFFF"\n\n---\n',
    ],
)
def test_prose_after_an_opening_thematic_break_is_checked(mends, name, pattern):
    mends(name, pattern)


@PAGES
@pytest.mark.parametrize(
    "code",
    [
        '<?php if ($user->login) { echo " login "; } ?>',
        "<?php echo '<?xml?> login ', \"\\\"?> login \"; /* ?> login */ // it's the login ?>",
        '<?= $a > 1 ? " login " : "" ?>',
        "<? if ($a > 1) login ?>",
        '<a href="<?php echo $a->b("c") ?>" title="a login">§</a>',
        '<input {% if a > 1 %}class="big login"{% endif %}>',
        '<input <% if a > 1 %>class="big login"<% end %>>',
        '<input {{ "a" if b > 1 }} class="big login">',
        '<input {# a > b #} class="big login">',
        '<{{ tag }} class="big login">§</{{ tag }}>',
        '<div id={{ id }} translate="no">log in</div>',
        "<pre{{ attributes }}>log in</pre>",
        '{% if n % 2 and a == "<script>" and login %}§{% endif %}',
        "{# a {{ b }} login\n   <script> #}",
        "{{#if login}}§{{/if}}",
        "{{% note login %}}§{{% /note %}}",
    ],
)
def test_a_templates_code_stays(mends, name, code):
    mends(name, f"<p>Now §.</p>\n{code}\n<p>Then §.</p>\n")


def test_php_needs_no_end(mends):
    mends("a.html", '<p>Now §.</p>\n<?php\nif ($a > 1) echo " login ";\n')


def test_a_statement_in_a_tag_does_not_end_the_sentence():
    page = """<p>Please <a href="{% url 'login' %}">log in</a> now.</p>"""
    assert [segment.text for segment in html_page.segments(page)] == ["Please log in now."]


BODIES = [
    ("{% highlight bash %}", "{% endhighlight %}"),
    ("{{< highlight bash >}}", "{{< /highlight >}}"),
    ("{{% highlight bash %}}", "{{% / highlight %}}"),
    ("{% comment %}", "{% endcomment %}"),
    ("{%- comment -%}", "{%-endcomment-%}"),
    ("{% blocktrans with a=b %}", "{% endblocktrans %}"),
    ("{% blocktranslate count n=n %}", "{% endblocktranslate %}"),
    ("{% trans %}", "{% endtrans %}"),
]


@PAGES
@pytest.mark.parametrize(("opening", "closing"), BODIES)
def test_code_comments_and_msgids_between_two_tags_stay(mends, name, opening, closing):
    block = f"{opening}\nnpm login\n\n<b>log in</b> {{% plural %}} log in\n\n    login\n    {closing}"
    mends(name, f"Now §.\n\n{block}\n\nThen § {opening}log in{closing} and §.\n")


@pytest.mark.parametrize(("opening", "closing"), BODIES)
def test_such_a_body_is_not_read_in_a_string_either(opening, closing):
    assert View.of(f"Now {opening}log in{closing} go.").text == "Now \n go."


@pytest.mark.parametrize(
    "pattern",
    [
        '{% trans "Log in" %} Now §. {% trans %}log in{% endtrans %}',
        "{% comment %} login {% comment %} login {% endcomment %} login {% endcomment %} Now §.",
        "{% comment %}{% trans %}{% endcomment %} login {% endtrans %} Now §.",
        "Write `{% comment %}` or `<?php`, §, and write `{% endcomment %}`.",
        "{% comment-box %}Now §.{% endcomment-box %} {% block a %}Then §.{% endblock %}",
        "# Help {#login}\n\nNow §. {# login #}",
    ],
)
def test_a_body_has_only_what_its_own_tags_enclose(mends, pattern):
    mends("a.md", pattern)


@pytest.mark.parametrize(
    "pattern",
    [
        "!!! note\n\n    You must § first.\n",
        '=== "Web"\n\n    Then § on the web.\n\n===+ "App"\n\n    Then §.\n',
        '???+ login inline end "How to §"\n    Now §.\n\n    Then §\n    and §.\nAnd §.\n',
        "Text.\n!!!Login\n\n\tNow §.\n",
        "!!! note\n\n    Now §:\n\n    ```\n    npm login\n\n    login\n    ```\n\n        npm login\n",
        "!!! note\n\n    Run `npm login`, and [§](login).\n\nThen §.\n\n    npm login\n",
        '!!! note\n\n    === "Web"\n\n        Now §.\n\n            npm login\n\n    Then §.\n',
        "1. Step\n\n    !!! note\n\n        Now §.\n\n            npm login\n2. Then §.\n",
        "> !!! note\n>\n>     Now §.\n",
        "Now §.\n\n    !!! note\n\n        npm login\n",
        "Title\n===\n\n    npm login\n\n!!! please §\n",
    ],
)
def test_admonitions_and_tabs_are_checked_but_not_their_code(mends, pattern):
    mends("a.md", pattern)


@pytest.mark.parametrize("name", ["a.md", "en.json"])
@pytest.mark.parametrize(
    "link",
    [
        *("@:(login)", "@.lower:(login)", "@:{'login'}", "@:login", "@:nav/login"),
        *("[[login page|here]]", "[[here|login page]]", "[[the login page]]", "![[Help#How to log in]]"),
    ],
)
def test_a_linked_key_and_a_wiki_link_stay(mends, name, link):
    mends(name, f'"Go {link} now and §."')


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("a.md", "Now {}."),
        ("a.html", "<p>Now <b>{}</b>.</p>"),
        ("en.json", '["Now {}."]'),
        ("a.xml", '<resources><string name="a">Now {}.</string></resources>'),
    ],
)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("log&#160;in", "sign&#160;in"),
        ("log&#x202F;in", "sign&#x202F;in"),
        ("caf&#233;&#39;s menu", "caf&#233;&#39;s list"),
        ("Q&#38;A page", "Q&#38;A list"),
    ],
)
def test_a_character_that_stays_keeps_its_reference(fixed, name, pattern, old, new):
    assert fixed(name, pattern.format(old)) == pattern.format(new)


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("a.md", "Now {}&nbsp;in."),
        ("a.html", "<p>Now {}&nbsp;in.</p>"),
        ("a.xml", '<resources><string name="a">Now {}\\u00A0in.</string></resources>'),
    ],
)
def test_a_no_break_space_keeps_its_spelling(fixed, name, pattern):
    assert fixed(name, pattern.format("log")) == pattern.format("sign")


@pytest.mark.parametrize(
    "unit",
    ["{% ", "{# ", "{{ ", "{{% ", "<% ", "<? ", "<?php '", "{% comment %}", "[[a ", "@:( ", "!!! a\n"],
)
def test_unclosed_openers_take_linear_time(unit):
    def seconds(count):
        start = time.process_time()
        list(markdown.segments(f"---\n\n{unit * count}\n\n---"))
        return time.process_time() - start

    assert seconds(4000) < 20 * seconds(500) + 0.2
