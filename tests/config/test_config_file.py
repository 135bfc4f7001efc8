"""The config file is read however it was saved, and a bad one is refused with its cause."""

import pytest

from tests.support.records import setup_of
from tests.support.saved_forms import SAVED_AS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("round = 2", "Did you mean 'rounds'?"),
        ('rounds = "two"', "'rounds': Input should be a valid integer"),
        ("budget = nan", "'budget'"),
        pytest.param("rounds = " + "9" * 400, "'rounds'", id="huge"),
        pytest.param("rounds = " + "[" * 3000, "not valid TOML", id="nested"),
        pytest.param(f'source = "{"x" * 300}"', "is not a folder", id="long"),
        ('[agents.rules]\nbackend = "openai"', "always means the built-in agent"),
        ('reviewer = "a"\n[agents.a]\nbackend = "command"\ncommand = "~\\u0000/x"', "NUL"),
        ("reviewer = rules", "not valid TOML"),
        ("rounds\u00a0= 2", "Retype the no-break space"),
        ("reviewer = “rules”", "Retype the left double quotation mark"),
        ("```toml\nrounds = 2\n```", "Remove the ``` lines"),
        (
            '[agents.a]\nbackend = "openai"\nmodle = "x"',
            "'agents.a.modle' is no setting. Did you mean 'model'?",
        ),
        ('[agents.a]\nbackend = "openai"\napi_key = "sk-private"', "key_variable"),
        ('[agents.a]\nbackend = "openai"\nkey_variable = "sk-private"', "not the key itself"),
        ('[agents.a]\nmodel = "x"', "'agents.a.backend': Field required"),
        ('reviewer = "a"\n[agents.a]\nbackend = "nope"', "no backend called 'nope'"),
        ('reviewer = "a"\n[agents.a]\nbackend = "openai"\nprefix = "ssh x"', "takes no prefix"),
        ("[prices.m]\ninput = 1", "'prices.m.output'"),
        ('context = ["absent.md"]', "There is no file"),
        ('source = "absent"', "is not a folder"),
    ],
)
def test_a_bad_config_exits_2_and_repeats_no_value(seats, home, text, words):
    seats.configure(text)
    result = seats.cli(seats.spec)
    assert result.code == 2
    assert not (home / "reviews").exists()
    assert "sk-private" not in result.err
    assert words in result.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_config_saved_on_windows(cli, spec, home, encoding):
    home.mkdir()
    text = 'rounds = 1\r\nbrief = "Café"\r\nfail_on = "HIGH"\r\n'
    (home / "config.toml").write_bytes(text.encode(encoding))
    setup = setup_of(cli(spec, "--json"))
    assert setup["rounds"] == 1
    assert setup["brief"] == "Café"
    assert setup["fail_on"] == "HIGH"


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_config_is_read_however_it_was_saved(cli, spec, home, form):
    home.mkdir()
    (home / "config.toml").write_bytes(SAVED_AS[form]('# Réglages\nbrief = "Café"\nrounds = 1\n'))
    assert '"brief": "Caf\\u00e9"' in cli(spec, "--json").file("review.json")
