"""Reads reStructuredText, with docutils."""
