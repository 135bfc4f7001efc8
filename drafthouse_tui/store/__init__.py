"""A review on disk: a git repository of its own."""
