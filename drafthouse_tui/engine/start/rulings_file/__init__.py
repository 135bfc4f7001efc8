"""Reads and writes the file of rulings that a team commits beside a design."""
