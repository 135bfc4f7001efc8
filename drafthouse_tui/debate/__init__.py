"""Holds the debate as data: typed events, the pure fold over them, and the rules of play."""
