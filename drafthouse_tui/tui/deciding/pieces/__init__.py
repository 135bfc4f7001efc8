"""Makes the pieces that the person reads in order to decide a point, or to ask about it."""
