"""Works out how a review is set up, from flags, config files and presets.

The same settings pass through five types. `Flags` is what was typed, and `Config` is what the
config file says; either may leave a setting out. `planning` lays them over one another to make a
`Setup`, which is complete, and is stored in `review.json`. The part of it that the outcome depends
on is copied into a `Configured` event, which the fold turns into the state's `Settings`.
"""
