"""From state to rows of styled text. All outside text passes through `rows.styled`, which makes it inert."""
