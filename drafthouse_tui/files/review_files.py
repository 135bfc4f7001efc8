"""Names the files that every commit of a review has, beside the spec and the ledger."""

MANIFEST_FILE = "review.json"
EVENTS_FILE = "debate.jsonl"
DEBATE_FILE = "debate.md"
SUMMARY_FILE = "summary.md"
