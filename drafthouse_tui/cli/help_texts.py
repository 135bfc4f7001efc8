"""Holds the longer texts of `--help`. The help of each flag is beside that flag, in `arguments`.

They are printed as written, so their lines must fit a terminal that is 80 columns wide.
"""

from typing import NamedTuple

INTRODUCTION = """\
Have a design document (a "spec") reviewed by two agents. A reviewer raises
points, an implementer fixes the text or defends it, and you decide what they
cannot settle. They work on a copy: your file changes only when you apply the
fixes.

With no command, it opens the home screen, which lists your reviews.
"""
EXAMPLES = """\
examples:
  drafthouse demo                          watch a review; it needs no API key
  drafthouse doctor                        see which agents you can use
  drafthouse design.md --reviewer claude   review your own document
  drafthouse specs/sending/                review a folder as one design
  drafthouse --pr 42 --reviewer claude     review a GitHub pull request
  drafthouse open design.md                go back to that file's latest review
  drafthouse apply last                    write the latest review's fixes

Run 'drafthouse COMMAND --help' for more about a command.
"""
_RUN_REFERENCE = """\
an AGENT is one of:
  rules               built-in mechanical checks; needs no model and no key
  claude[:MODEL]      Claude Code, with the login that it already has
  codex[:MODEL]       the Codex CLI, with its login
  gemini-cli[:MODEL]  the Gemini CLI, with its login
  opencode[:MODEL]    OpenCode, with its login; a MODEL is PROVIDER/MODEL
  anthropic[:MODEL]   the Anthropic API; needs ANTHROPIC_API_KEY
  openai[:MODEL]      the OpenAI API; needs OPENAI_API_KEY
  gemini[:MODEL]      the Gemini API; needs GEMINI_API_KEY
  ollama:MODEL        a model in your local Ollama
  compat:MODEL        any OpenAI-compatible server; needs --base-url
  'acp:CMDLINE'       any Agent Client Protocol agent; it is not confined
  'command:CMDLINE'   any program that reads a prompt and prints a reply
  NAME                an agent that your config file defines
Run 'drafthouse doctor' to see which of them are ready on this machine.

a LENS is one of:
  coherence, completeness, failure-modes, security, operability, simplicity,
  or the path of a Markdown file that says what to look for

exit codes, when run without the screen:
  0    clean: no point blocks
  1    unresolved: a point still blocks
  2    bad usage or input
  3    a point needs your decision
  4    incomplete: an agent failed, or the budget ran out
  130  interrupted
"""


class CommandHelp(NamedTuple):
    """Holds what `--help` says about one command."""

    summary: str
    """Its line in the list of commands."""
    details: str
    """What its own help says under the summary."""
    epilog: str | None = None
    """What its own help says after the flags."""

    @property
    def description(self) -> str:
        """Return the opening of the command's own help. Shells show its first line."""
        return f"{self.summary[0].upper()}{self.summary[1:]}.\n\n{self.details}"


COMMANDS = {
    "review": CommandHelp(
        "start a review of a spec",
        "The agents debate a copy of the spec, and every turn is saved. Your own file is\n"
        "not changed until you apply the fixes. You can leave out the word 'review', as\n"
        "in 'drafthouse design.md'. Your config file can change most of the defaults.\n"
        "If the design has an unfinished review, the screen first offers you that.",
        _RUN_REFERENCE,
    ),
    "resume": CommandHelp(
        "continue a review that has stopped",
        "Use it after you quit, after a turn failed, or to have your decisions carried\n"
        "out. The review keeps its settings, except for those that you give here. Its\n"
        "pattern, its lenses and its number of reviewers cannot change. The defaults\n"
        "below are those of a new review: here, a flag left out changes nothing.",
        _RUN_REFERENCE,
    ),
    "recheck": CommandHelp(
        "take in the author's new draft, and have it checked",
        "The reviewer gets each unfinished point with what really changed, and says\n"
        "which are resolved and what remains. A draft that has not changed calls nobody.\n"
        "As with 'resume', a flag left out changes nothing.",
        _RUN_REFERENCE,
    ),
    "open": CommandHelp(
        "browse a review on the screen, and decide its points",
        "No agent is called until you decide a point or tell the review to go on. If\n"
        "another process is running the review, your decisions are handed to it.\n\n"
        "A name that starts just one ID is taken as that ID. If you mean a file or a\n"
        "folder of that name, put ./ before it.",
    ),
    "list": CommandHelp(
        "list your reviews, latest first",
        "Each line has the ID that the other commands take. Reviews are kept under\n"
        "$DRAFTHOUSE_HOME (default: ~/.drafthouse).",
    ),
    "delete": CommandHelp(
        "delete a review for good",
        "Its unapplied fixes, its rulings and your unsent edits go with it. Your own\n"
        "files, the backups of its applies and its forks are kept. On a terminal, it\n"
        "asks first.",
    ),
    "show": CommandHelp(
        "print a review's outcome and its points",
        "The summary is Markdown, and has what was said about each point.",
    ),
    "decide": CommandHelp(
        "decide a point without opening the screen",
        "This only records your decision. To have the agents carry it out, run\n"
        "'drafthouse resume ID', unless another process is running the review. To see\n"
        "the points and their options, run 'drafthouse show ID'.\n\n"
        "Your text is stored as you write it, and is read without the options, so\n"
        "say it in full. If the agent asked for a fact or a number, give it with --fix.",
    ),
    "apply": CommandHelp(
        "write a review's fixes to your own file",
        "The fixes are merged with any changes that you have made to the file since,\n"
        "and a backup is kept. If the two conflict, nothing is written and the exit\n"
        "code is 1.",
    ),
    "export": CommandHelp(
        "print a review or its rulings, to share them",
        "To save it, redirect the output:\n  drafthouse export last --format html > review.html",
    ),
    "post": CommandHelp(
        "post a review's comments to its pull request",
        "It makes one pending review, for you to submit on GitHub. Each point that you\n"
        "kept goes on its lines, or in the review's body if those are outside the diff.\n"
        "After a recheck, it posts the follow-ups. Nothing is ever posted twice.\n\n"
        "To keep, drop or reword the points first, run 'drafthouse open ID' and press K.",
    ),
    "fork": CommandHelp(
        "copy a review up to an earlier round, to try again",
        "It prints the ID of the copy, which 'drafthouse resume ID' then runs. The\n"
        "original review is not changed.",
    ),
    "verify": CommandHelp(
        "check that a review's record has not been altered",
        "The exit code is 1 if it has been.",
    ),
    "evidence": CommandHelp(
        "tell whether sections differ between two files",
        "This is the check that a review uses to prove that a fix really changed the\n"
        "spec. It needs no review, and calls no agent.",
    ),
    "doctor": CommandHelp(
        "check your set-up, and list the agents you can use",
        "For each agent it says where your spec would be sent and who would pay, or\n"
        "else what is missing. It calls no model.",
    ),
    "demo": CommandHelp(
        "watch a scripted review of an example spec",
        "You make one decision along the way. The replies were written in advance, so\n"
        "it needs no API key and costs nothing.",
    ),
    "watch": CommandHelp(
        "view a review made by the separate design-review tool",
        "It follows that tool's workspace as it grows, and changes nothing in it. For\n"
        "a review made by DraftHouse, use 'drafthouse open ID'.",
    ),
    "setup": CommandHelp(
        "let your coding agent have its plans reviewed",
        "It gives the agent a skill and DraftHouse's MCP server. It shows what it will\n"
        "change, touches only its own entries, and on a terminal asks first. Each run\n"
        "replaces what the last one wrote, so a run without --hook turns the hook off.",
    ),
    "hook": CommandHelp(
        "review a plan; 'setup --hook' has your agent run this",
        "It reads the agent's event on stdin, and prints the answer as JSON. It never\n"
        "approves a plan. The exit code is 0 even if the plan could not be reviewed:\n"
        "the answer then says so.",
    ),
    "mcp": CommandHelp(
        "let your coding agent use DraftHouse as an MCP server",
        "It speaks the Model Context Protocol on stdin and stdout. To add it to your\n"
        "coding agent's MCP servers, run 'drafthouse setup'.",
    ),
    "completion": CommandHelp(
        "print a tab-completion script for your shell",
        'For bash, add this line to ~/.bashrc:\n  eval "$(drafthouse completion bash)"',
    ),
}
