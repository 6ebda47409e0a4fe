"""A module for each method that can be exported, whose `redact(folder, is_shareable)` rewrites its files."""
