"""Holds the marks that open a list item or a fence in Markdown, for building patterns from."""

BULLET = r"[-*+]"
ITEM_NUMBER = r"\d{1,9}[.)]"
FENCES = ("```", "~~~")
