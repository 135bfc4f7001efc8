"""Runs the commands. Results go to stdout, and progress to stderr."""
