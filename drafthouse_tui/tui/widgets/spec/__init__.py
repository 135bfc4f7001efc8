"""Holds the parts of the Spec pane."""
