"""Starts a new review, or opens a stored one."""
