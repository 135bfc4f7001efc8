"""Runs the loop of a review: its turns, its consultations and their calls."""
