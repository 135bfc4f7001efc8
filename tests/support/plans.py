"""Holds model-written plans, as a coding agent fills one template in again and again."""

TEMPLATE = """\
# {title}

{preamble}## Goal

{goal}

## Approach

{approach}

## Steps

{steps}

## Testing

Run the whole test suite before every commit. Write a failing test first, then make it pass.
Keep coverage above the threshold that the pipeline enforces.

## Rollout

Ship behind a feature flag. Watch the dashboards for a day before removing the flag.
Roll back by reverting the merge commit.

## Checklist

- [ ] Code reviewed by a second engineer
- [ ] Documentation updated
- [ ] Changelog entry written
"""
PREAMBLE = """\
> For agents: carry out this plan task by task, and tick each box as you finish it.
> Stop and ask if anything is unclear. Never push directly to the main branch.

"""
SUBJECTS = {
    "CSV export": (
        "Let customers download their invoices as a CSV file.",
        "A background job streams invoice rows into object storage. "
        "The customer gets a signed link by email when the export is ready.",
        "1. Create the export job and its queue.\n2. Stream the invoice rows in batches of 500.\n"
        "3. Email the signed link, which expires after a day.",
    ),
    "Login rate limit": (
        "Stop password guessing against the login endpoint.",
        "Count failed attempts for each account in Redis. "
        "After five failures the account is locked for ten minutes.",
        "1. Create the attempt counter.\n2. Return status 429 while an account is locked.\n"
        "3. Email the customer when a lock begins.",
    ),
    "Dark mode": (
        "Offer a dark colour theme in the web app.",
        "Move every colour into CSS variables. "
        "The theme follows the system setting unless the user picks one.",
        "1. Extract the colour variables.\n2. Build the theme switch in the settings page.\n"
        "3. Check contrast on every page.",
    ),
    "Search index": (
        "Make product search answer within 100 ms.",
        "A background job copies product rows into the search index. "
        "Queries fall back to the database when the index is down.",
        "1. Create the index and its mapping.\n2. Backfill the products in batches of 500.\n"
        "3. Switch the search page over.",
    ),
    "Webhook retries": (
        "Deliver each webhook even when the receiver is briefly down.",
        "Failed deliveries go back on the queue with exponential backoff. "
        "After eight attempts the endpoint is disabled.",
        "1. Record every delivery attempt.\n2. Schedule the retries with jitter.\n"
        "3. Show failed deliveries in the admin page.",
    ),
}


def plan(subject, title="Plan: {}", preamble=""):
    """Return the plan for one of `SUBJECTS`. `title` may have a place for the subject."""
    goal, approach, steps = SUBJECTS[subject]
    return TEMPLATE.format(
        title=title.format(subject), preamble=preamble, goal=goal, approach=approach, steps=steps
    )
