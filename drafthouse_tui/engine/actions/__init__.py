"""Carries out what a person does to a review.

Every function here takes a `Record` and blocks. Clients reach them through `engine.session`.
"""
