"""Applies an agent's edits, and writes each so that the layout around it stays as it was."""
