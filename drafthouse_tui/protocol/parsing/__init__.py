"""Reads the Markdown form of a reply, from characters to moves.

`scanner` labels each line, `notes` cuts off a reviewer's free notes, `parser` gathers the other
lines under their headings, and `heading_block` turns each heading into moves.

A reply is outside text, so every pattern here must take time in proportion to its input. Python
tries a failed pattern again from the next character, which is quadratic on a long run of one mark.
The possessive repeats (`*+`) and the look-behinds that pin a match to a run's start prevent that.
"""
