"""TSST's retrievers, one a module, so that each engine is imported only where it is used.

All follow `restyle.models.tsst.core.retrieval.Retriever`.
"""
