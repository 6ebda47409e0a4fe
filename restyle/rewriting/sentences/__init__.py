"""The adapter for methods that write whole sentences."""
