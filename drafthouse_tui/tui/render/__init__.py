"""Turns documents and debates into pieces, which draw themselves as rows of styled text."""
