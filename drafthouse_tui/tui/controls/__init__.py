"""Carries out the keys of the review screen.

Each action in `keys.REVIEW` has one entry in the `handlers` table of one class here.
"""
