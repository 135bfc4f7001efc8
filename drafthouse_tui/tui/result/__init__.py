"""Shows what came of a review, and lets the person copy or export that."""
