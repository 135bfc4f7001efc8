"""Turns moves into events, checking each against the state and the text. It is pure."""
