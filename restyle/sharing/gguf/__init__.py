"""`restyle export --format gguf`: recast's student for llama.cpp and Ollama.

The package `gguf` writes the file. llama.cpp's converter is a script of its repository, and no package's.
So network.py and tokenizer.py describe a few families of model, and exporting.py puts the folder together.
"""
