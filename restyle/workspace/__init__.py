"""A folder that holds one corpus: how it is made, checked and upgraded."""
