"""Works out each CLI's route: where it sends the spec, through which proxy, and on whose account.

A route is read from the same places as the CLI reads it, and is then fixed for the run, so that
what the person is told is what happens. Two rules hold for all of them. A key goes only to the
address that it was set with. A login goes only to its vendor.
"""
