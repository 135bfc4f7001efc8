"""Reads and writes ordinary files safely, above all the person's own spec."""
