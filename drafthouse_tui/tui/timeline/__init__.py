"""Draws the timeline under the panes, on which each step of a review is a stop."""
