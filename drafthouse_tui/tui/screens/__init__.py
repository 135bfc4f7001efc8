"""Screens, which put widgets together."""
