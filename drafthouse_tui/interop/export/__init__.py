"""Exports a review for other readers. Outside text stays text in each form, and memos stay out."""
