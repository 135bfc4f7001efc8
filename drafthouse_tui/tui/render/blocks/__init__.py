"""Draws a block of a spec, or what an agent has said, from its reading.

`parts.py` styles the words of each node, `layout.py` sets the parts in rows of a given width, and
`tables.py` and `sideways.py` deal with what may be wider than that.
"""
