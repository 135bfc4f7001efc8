"""Works out how a review is set up, from flags, config files and presets."""
