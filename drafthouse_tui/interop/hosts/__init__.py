"""Joins DraftHouse to a coding agent, its *host*, so that the host's plans are reviewed.

`installing` serves `drafthouse setup`, and `hook` serves `drafthouse hook`. What differs from host
to host is behind `base.Host`.
"""
