"""The agent CLIs. Each backend knows one command line and one stream of events; the rest is in `base`."""
