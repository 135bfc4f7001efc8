"""Holds the screens, each of which puts widgets together and fills the terminal."""
