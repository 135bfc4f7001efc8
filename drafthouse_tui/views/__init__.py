"""Turns the state of a debate into words and Markdown, with no input or output of its own.

`event_words` has the words for each event, `entries` those for a thread, and `remarks` what else
is said about a point. `markdown`, `handoff` and the screen's `tui/render` lay those out.
"""
