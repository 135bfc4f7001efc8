"""Reads Markdown and its dialects, with markdown-it and its plugins."""
