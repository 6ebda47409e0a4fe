"""The prose in a team's files. Each format has a module, whose `segments` finds it and says where it is.

segment, registry, locales        what a format gives; which format a file has; which language it is in
po, json_strings, yaml_strings    locale files
android, xliff, xml_tree          locale files in XML, and the positions of their elements
markdown, html_page, plain_text   pages, read by `restyle.text.markup` and cut into `paragraphs`
html_languages                    the `lang` that holds for each of a page's texts
subtitles                         SRT
"""
