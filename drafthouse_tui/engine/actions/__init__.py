"""Carries out what a person does to a review."""
