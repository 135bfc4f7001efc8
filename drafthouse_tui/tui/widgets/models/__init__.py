"""Works out what the widgets show, in plain Python that needs no running app."""
