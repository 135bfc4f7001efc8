"""Shows changes in the spec where they stand, with the old words struck out beside the new."""
