"""What the keys of the review screen do. Each action in `keys.REVIEW` is a method `do_<action>` of one class here."""
