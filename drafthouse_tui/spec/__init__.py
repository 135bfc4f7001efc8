"""Pure functions over a spec: decode it, find sections and quotes, apply edits, check evidence."""
