"""Asking a general language model for rewrites, to teach a small one."""
