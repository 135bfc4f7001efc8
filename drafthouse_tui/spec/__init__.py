"""Holds the pure functions over a spec: decoding, sections, quotes, edits, evidence and merging."""
