"""Reads the Markdown form of a reply, from characters to moves."""
