"""Released models: the gate that admits them, the folder that keeps them, and their history."""
