"""Keeps each review on disk, as a git repository of its own."""
