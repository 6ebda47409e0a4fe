"""The networks and their training: tensors and words in and out, never a file."""
