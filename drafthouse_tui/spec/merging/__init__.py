"""Merges two changed versions of a text, by telling which part of one is which of another."""
