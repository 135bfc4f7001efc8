"""Turns the state of a debate into words and Markdown. It is pure."""
