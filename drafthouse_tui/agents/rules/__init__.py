"""Holds the built-in agent, which uses no model.

It prefers missing a fault to reporting one that is not there. `turns` plays the two seats with the
checks of `wording`, `structure`, `links`, `contents` and `questions`, which read each document by
itself, and those of `ids` and `file_links`, which read between the documents.

A spec is outside text, so no pattern here may be quadratic on a long run of one mark. That is why
some repeats are possessive (`*+`) or have an upper bound.
"""
