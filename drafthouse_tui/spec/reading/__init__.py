"""Reads a block of a spec as a person sees it, with the place of every word in the source.

Titles, quotes, the built-in checks, the Spec pane and the HTML export all go by this one reading.
Start at `read.py`. `nodes.py` has what a reading holds, and each markup has a reader of its own,
which is imported when a block first needs it.
"""
