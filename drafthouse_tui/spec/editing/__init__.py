"""How `spec.edits` writes a replacement so that the layout around it stays as it was."""
