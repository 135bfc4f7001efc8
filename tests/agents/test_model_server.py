"""Checks that the loopback server refuses what an SDK's own types rule out."""

import pytest

from tests.support.model_server import vendor_rules

MESSAGES = [{"role": "user", "content": [{"type": "text", "text": "Hi"}]}]
GOOD = {
    "anthropic_messages": {"model": "m", "stream": True, "max_tokens": 9, "messages": MESSAGES},
    "openai_responses": {"model": "m", "stream": True, "input": []},
    "chat_completions": {"model": "m", "stream": True, "messages": MESSAGES},
    "gemini_content": {"contents": []},
}


@pytest.mark.parametrize(
    ("rules", "fault", "words"),
    [
        ("anthropic_messages", {"output_config": {"effort": "minimal"}}, "output_config.effort"),
        ("anthropic_messages", {"temperature": 0}, "temperature"),
        ("anthropic_messages", {"tools": [{"name": "x"}]}, "tools.0"),
        ("openai_responses", {"reasoning": {"summary": "long"}}, "reasoning.summary"),
        ("openai_responses", {"max_tokens": 9}, "max_tokens"),
        ("chat_completions", {"messages": [{"role": "tool", "content": ""}]}, "messages.0"),
        ("gemini_content", {"generationConfig": {"maxTokens": 9}}, "maxTokens"),
        (
            "gemini_content",
            {"generationConfig": {"thinkingConfig": {"thinkingLevel": "MINIMAL"}}},
            "MINIMAL",
        ),
    ],
)
def test_one_fault_in_a_good_request_is_named(rules, fault, words):
    complaints = getattr(vendor_rules, rules)
    assert not any(complaints(GOOD[rules]))
    assert words in next(filter(None, complaints(GOOD[rules] | fault)))
