"""`restyle export`: a model without its training sentences, and with a model card.

- exporting.py copies and redacts the model, and output.py puts the copy in place. Each method's
  weights are redacted by its `export.py` in models/.
- words.py decides which words may stay, from the counts and vocabularies of word_sources.py.
- chat_templates.py gives recast's prompt to other programs, and gguf/ writes its network for llama.cpp.
- card.py fills in card.md.j2, with the settings and scores of origin.py and the licences of credits.py.
"""
