"""Reads the text of a spec, in any of its three syntaxes, as blocks and headings."""
