"""Keeps the ledger of what the engine did and why, and verifies a stored review against it."""
