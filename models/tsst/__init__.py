"""TSST (Xiao et al. 2021), by the paper's sections. docs/tsst.md lists where this departs from it.

3.2 The networks    encoder.py (Eq. 1, 3), model.py (attention and the decoder, Eq. 4 to 6), discriminator.py
3.3 Retrieval       retrieval/ (BM25, Eq. 2; dense, Eq. 3; random)
3.4 The losses      losses.py (Eq. 7 to 13)
4.2 Training        train.py, initialisation.py (from the language model), selection.py (the best on dev)
Rewriting           decode.py, search.py (beam search), alignment.py (outputs as edits), evidence.py (Table 4)
Not in the paper    copying.py and slots.py (the copy gate), noise.py and trigrams.py (denoising)
Shared by these     padding.py, files.py (the model folder)
"""
