"""Names the files that the commits of a review have, beside the ledger and the calls."""

MANIFEST_FILE = "review.json"
EVENTS_FILE = "debate.jsonl"
DEBATE_FILE = "debate.md"
SUMMARY_FILE = "summary.md"
JOINED_SPEC_FILE = "documents.txt"
"""The working copy of a design of several documents. That of a single file is `spec` instead."""
