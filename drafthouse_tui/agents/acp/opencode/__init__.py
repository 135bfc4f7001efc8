"""Runs OpenCode with the person's own provider and login, and with no tools but ours."""
