"""The pipeline's stages: each reads its declared inputs and writes its declared outputs."""
