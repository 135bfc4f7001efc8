"""Reads AsciiDoc. No library for Python does, so this covers what designs commonly use."""
