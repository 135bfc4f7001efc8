"""Finds what two sequences of lines or words have in common."""
