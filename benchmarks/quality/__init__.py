"""Measures how good the reviews are, against a one-line chat with the same agent."""
