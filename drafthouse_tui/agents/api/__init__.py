"""Holds the backends that reach a model over HTTP."""
