"""Holds the objects that keep the review screen going, which its controls share."""
