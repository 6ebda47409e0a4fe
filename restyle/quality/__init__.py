"""Quality estimation: the chance that a reader accepts a rewrite. Its model is called the checker."""
