"""Declares the fields of each move, for the reply's schema, the tools and the reader alike.

A model writes fields in the order of its schema, so the order of each tuple here matters.
"""

from dataclasses import replace

from drafthouse_tui.debate.vocabulary import Priority, Scope, Signal
from drafthouse_tui.protocol.json_form.field_types import (
    ChoiceField,
    ObjectListField,
    TextField,
    TextListField,
)
from drafthouse_tui.protocol.moves import Stance

# The keys of a reply that hold its lists.
NOTES_KEY = "notes"
ANSWERS_KEY = "answers"
POINTS_KEY = "points"

# A new point

TITLE = TextField(
    "title",
    "The failure, in a short sentence",
    longest=120,
    filled_in_reply=True,
    filled_in_tool=True,
    required_by_tool=True,
)
LOCATION = TextField(
    "location",
    "A section's number, its whole title, or Parent > Child; among several documents, NAME > that",
    longest=200,
    required_by_tool=True,
)
QUOTES = TextListField("quotes", "Exact words from the spec, not from the code")
BODY = TextField(
    "body",
    "What goes wrong, when, and for whom",
    longest=1200,
    filled_in_reply=True,
    required_by_tool=True,
)
PRIORITY = ChoiceField("priority", tuple(Priority), required_by_tool=True)
SCOPE = ChoiceField("scope", tuple(Scope))
DEPENDS = TextListField(
    "depends",
    "Points that this one stands or falls with: R1-02, or #2 for your second of this turn",
)

POINT_IN_REPLY = (TITLE, LOCATION, QUOTES, BODY, PRIORITY)
POINT_IN_TOOL = (*POINT_IN_REPLY, SCOPE, DEPENDS)

# An answer to a point

ID = TextField("id", "Such as R1-01", required_by_tool=True)
REASON = TextField(
    "reason",
    "Why. For an escalation, first the question for the person, in one sentence",
    longest=1200,
    filled_in_reply=True,
    required_by_tool=True,
)
VERDICT = ChoiceField("verdict", tuple(Stance), required_by_tool=True)
EVIDENCE = TextListField(
    "evidence", "For a fix or a new draft, each section that changed", most=8, longest=200
)
FIND = TextField("find", "Exact words that occur once", required_by_tool=True)
REPLACE = TextField("replace", "Empty deletes them", required_by_tool=True)
FILE = TextField("file", "Among several documents, the name of the one to edit", longest=200)
EDITS = ObjectListField(
    "edits", "For a fix, its edits to the spec, in order", fields=(FILE, FIND, REPLACE), most=8
)
EDITS_OF_ONE_FILE = replace(EDITS, fields=(FIND, REPLACE))
DECIDES = TextListField("decides", "Each choice that the fix makes for the author, in one sentence")
OPTIONS = TextListField(
    "options",
    "For an escalation, the person's choices, with the one that you recommend first",
    most=4,
)
ASK = TextField(
    "ask",
    "For an escalation, in place of options: a question for a fact that only the author knows",
    longest=300,
)

# The reason comes before the verdict, so that a model has argued before it commits itself.
ANSWER = (ID, REASON, VERDICT, EVIDENCE, EDITS, DECIDES, OPTIONS, ASK)

# The end of a turn

SIGNAL = ChoiceField("signal", tuple(Signal), required_by_tool=True)
QUESTION = TextField("question", "With DECISION_NEEDED, the question for the person", longest=400)
ASSUMPTIONS = TextListField(
    "assumptions", "What you took to be true, each ending in its point: (for R1-02), or (for #2)"
)
SETTLED = TextListField("settled", "Design decisions that both sides now accept")
MEMO = TextField("memo", "A private note for your next turn", longest=400)

ENDING_IN_REPLY = (ASSUMPTIONS, SETTLED, MEMO, SIGNAL, QUESTION)
ENDING_IN_TOOL = (SIGNAL, QUESTION, ASSUMPTIONS, SETTLED, MEMO)
