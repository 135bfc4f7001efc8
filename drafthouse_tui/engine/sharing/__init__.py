"""Lets the person act on a review from any process, while one process at a time writes to it.

`access` decides who carries an action out. If another process holds the review, `sending` puts the
action in the review's `inbox` as one of the `requests`, and `receiving` commits it there.
"""
