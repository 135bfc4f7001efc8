"""Talks to git, isolated from the person's own git settings."""
