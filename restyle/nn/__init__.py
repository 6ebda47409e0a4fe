"""What all networks share: batching, the training loop, language models, classifiers and quantization."""
