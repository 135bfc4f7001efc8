"""Holds the full-screen views that open over a review: a diff, the audit trail, and a file."""
