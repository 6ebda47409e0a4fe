"""A file of each format. `§` stands where a word is prose, and each `bad` is one that must stay."""

PO_HEADER = """\
# A bad comment.
msgid ""
msgstr ""
"Project-Id-Version: bad 1\\n"
"PO-Revision-Date: 2024-01-02\\n"
"Last-Translator: A <a@example.org>\\n"
"Language-Team: English <en@example.org>\\n"
"Language: en\\n"
"MIME-Version: 1.0\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Content-Transfer-Encoding: 8bit\\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\\n"
"""

SAMPLES = {
    "app.po": PO_HEADER
    + """
#. The soup was bad.
#: bad.py:3
#, python-format
msgctxt "so bad"
msgid "The %(bad)s was bad."
msgstr "The %(bad)s at the café was \\"§\\"."

msgid "One bad meal\\n"
msgid_plural "Some bad meals\\n"
msgstr[0]  "The meal was §.\\n"
msgstr[1] ""
"The meals "
  "were so § "
"and §.\\n"

#, fuzzy
#| msgid "It is bad."
msgid "It was bad."
msgstr "It was bad."

#~ msgid "So bad."
#~ msgstr "So bad."
""",
    "app.json": """\
{
\t"so bad" : "The café was \\"§\\".\\nIt was \\u00e9 § \\ud83d\\ude00 \\/ {bad}",
  "mood": "bad",   "n": 1e400, "@note": {"description": "It was bad."},
  "list": [null, {"a": "So §.", "a": "<a href=\\"bad\\">Very §</a>, %s"}],
  "icu": "{n, plural, one {# § meal} other {# § meals}}"
}""",
    "app.yaml": """\
# It was bad.
so bad: The café was §   # so bad
mood: bad
single: 'It''s § here'
double: &bad "It was \\"§\\"\\n and \\
    so \\xe9 §."
again: *bad
plain:
  - The soup was
    so § today.
  - {a: so § it was, b: !bad It was bad.}
literal: |-   # so bad
  The soup was §.

      raise bad

  It was §.
folded: >

  The soup was
  § today.

  It was §.
---
more: It was §.
""",
    "app.xlf": """\
<?xml version="1.0"?>
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
 <file source-language="de" target-language="en-GB" original="bad"><header><note>So bad.</note></header><body>
  <trans-unit id='bad'>
    <source>It was bad.</source>
    <target state="new">The café was <g id="bad">so §</g> &amp; <x id="1"/> §
       <ph id="2">&lt;bad&gt; bad</ph> <mrk mtype="protected">bad</mrk>.</target>
    <note>It was bad.</note>
    <alt-trans><target>It was bad.</target></alt-trans>
  </trans-unit>
  <trans-unit id="2"><source>Not yet bad.</source><target/></trans-unit>
  <group translate="no">
   <trans-unit id="3"><source>So bad.</source><target>So bad.</target></trans-unit>
   <trans-unit id="4" translate="yes"><source>bad</source>
    <target><![CDATA[So <b>§</b>.]]></target></trans-unit>
  </group>
 </body></file>
</xliff>
""",
    "app.xliff": """\
<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en"><x:file id="bad">
<x:unit id="a"><x:notes><x:note>So bad.</x:note></x:notes>
<x:segment><x:source>The café was <x:pc id="1">§</x:pc><x:ph id="2"/>.</x:source></x:segment></x:unit>
<x:unit id="b" translate="no"><x:segment><x:source>It was bad.</x:source></x:segment></x:unit>
</x:file></x:xliff>
""",
    "strings.xml": """\
<?xml version='1.0'?>
<!DOCTYPE resources [<!ENTITY bad "so bad">]>
<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">
    <!-- It was bad. -->
    <string name="bad">The café\\'s <b>§</b>\\n§ &bad; <xliff:g id="bad">bad %1$s</xliff:g></string>
    <string name="quoted">"It's \\"§\\" \\u00e9 <!-- bad --> here"</string>
    <string name="fixed" translatable="false">It was bad.</string>
    <string name="link">@string/bad</string>
    <string name="empty"/>
    <string name="html"> <![CDATA[It was <a href="bad">§</a> &amp; §]]> </string>
    <color name="red">so bad</color>
    <plurals name="meals"><item quantity="one">%d § meal</item><!-- bad -->
        <item quantity="other">%d §
            meals</item></plurals>
    <string-array name="moods"><item>So §</item></string-array>
</resources>
""",
    "page.md": """\
---
# so bad
title: It was bad.
---
<p align="center">A § café</p>

A § day {: #bad }
=====

The soup was **§** and `bad`, see [the §
notes](bad "so bad") and [bad] and ![so bad](bad.png).  \n\
It was § for {{ bad }} and $bad = 1$.

    raise bad

> * It was so
>   § today.

```bad
It was bad.
```

| § soup | <span translate="no">bad</span> |
|---|---|
| so § | \\*§\\* |

[bad]: bad
""",
    "page.html": """\
<!DOCTYPE html>
<html><head><title>A § café</title><style>.bad { color: bad }</style></head>
<body class=bad>{% if bad %}
  <p title="It was bad.">The soup was <a href='bad'>so
      §</a> &amp; <code>bad</code>, {{ bad|bad }} <!-- so bad --> and §.<br>So §
  <pre>
  It was bad.</pre>{% endif %}
  <div translate="no"><p>It was bad.</p></div>
  <script>if (bad) show("<p>so bad</p>")</script>
</body></html>
""",
    "film.srt": """\
1
00:00:01,000 --> 00:00:02,000  X1:1 X2:2
{\\an8}The café here is
<font color="bad">so §</font>.

2
00:00:03,000 --> 00:00:04,000

3
00:00:05,000 --> 00:00:06,500
- Was it §?
- 3
""",
    "notes.txt": """\
The café was so
§ today, see https://example.org/bad and `bad`.

\traise bad

It was §, \\cite{bad} and \\emph{so §}.

.. image:: bad
   :alt: so bad

so §""",
}
