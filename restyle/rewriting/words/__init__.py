"""The adapter for methods that edit lower-case words."""
