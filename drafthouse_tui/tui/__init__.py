"""Draws the screen. It is the only package that imports Textual."""
