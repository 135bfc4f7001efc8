"""Runs a review: its turns, and what a person does to it. Clients act through `session`."""
