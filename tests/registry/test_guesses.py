"""A version that is newer than the table gets a guess."""

import re

import pytest
from support import CHAT, GEMINI, MESSAGES, TOOLS, added, at, send

from llm_effort import capabilities_for, explain_request, register_model

ALL = "low medium high xhigh max"


def summary(model, registry=None, **where):
    caps = capabilities_for(model, registry=registry, **where)
    flags = {
        "off": caps.off,
        "budget": caps.budgets,
        "guess": caps.guess,
        "unknown": not caps.known,
    }
    flags["never"] = not caps.reasons
    return " ".join([*map(str, caps.tiers), *(name for name, on in flags.items() if on)])


@pytest.mark.parametrize(
    ("models", "expected"),
    [
        ("gpt-6.4-sol gpt-7 gpt-7-mini gpt-6-nova gpt-5.10", "low medium high xhigh guess"),
        ("gpt-7-pro", "medium high xhigh guess"),
        ("o5 gemini-5-flash gemini-5 gemini-4-xenon gemini-3.9-pro", "low medium high guess"),
        ("claude-opus-6 claude-sonnet-5-10 claude-haiku-5 claude-saga-6", f"{ALL} guess"),
        ("claude-opus-4-10 claude-4.9-opus", f"{ALL} off guess"),
        ("gemini-2.6-flash", "low medium high budget guess"),
        ("qwen3.9-flash", "low medium xhigh guess"),
        ("claude-opus-4-2", f"{ALL} off budget guess"),
        ("glm-6 kimi-k4 kimi-k4-thinking", "low high max guess"),
        ("glm-4.8 mimo-v3", "off guess"),
        ("grok-4.8 grok-5 grok-5-fast", "low medium high xhigh guess"),
        ("qwen5-max", "low high xhigh off guess"),
        ("deepseek-v5 deepseek-v5-flash", "low high max off guess"),
        ("llama-5 acme-7 gpt-2", "unknown"),
        ("claude-instant-1.2 gpt-4.5-preview", "never"),
    ],
)
def test_a_later_version_takes_its_familys_newest_shape(models, expected):
    assert [summary(model) for model in models.split()] == [expected] * len(models.split())


def test_a_guess_avoids_what_relatives_disagree_on_and_never_raises():
    level = "generationConfig.thinkingConfig.thinkingLevel"
    assert at(send(GEMINI, "gemini-5-flash-lite", False), level) == "LOW"
    assert added({**CHAT, "tools": TOOLS}, "gpt-7", "high") == {"reasoning_effort": "high"}
    assert added(CHAT, "gpt-7-pro", "high") == {"reasoning_effort": "high"}
    forced = {**MESSAGES, "tool_choice": {"type": "any"}}
    assert send(forced, "claude-opus-6", "max")["thinking"] == {"type": "adaptive"}


def test_the_row_in_the_warning_settles_the_guess():
    result = explain_request(CHAT, "gpt-6.4-sol", "high")
    row = re.search(r"register_model\(.*\)", result.notes[0])[0]
    assert result.guess
    assert row == "register_model('gpt-6.4-sol', like='gpt-6.2-sol')"
    register_model("gpt-6.4-sol", like="gpt-6.2-sol")
    assert explain_request(CHAT, "gpt-6.4-sol", "high", strict=True).body == result.body


def claude(model, levels="", types="", **effort):
    def flags(names, on):
        return {name: {"supported": name in on.split()} for name in names.split()}

    return {
        "id": model,
        "capabilities": {
            "effort": {"supported": bool(levels), **flags(ALL, levels), **effort},
            "thinking": {
                "supported": types != "disabled",
                "types": flags("adaptive enabled disabled between_tools", types),
            },
        },
    }


def effort(*values):
    return {"type": "effort", "values": [*values]}


def test_a_guess_keeps_its_predecessors_exceptions_and_what_its_peers_share():
    assert summary("deepseek-v5-pro") == "low high max off guess"
    assert summary("deepseek-v5-pro", provider="openrouter") == "high xhigh off guess"
    assert summary("gemini-5-neon") == "low medium high xhigh guess"
    assert "like='gemini-3.8-flash'" in explain_request({}, "gemini-5", "low").notes[0]
    assert "like='gpt-6.2-sol'" in explain_request({}, "gpt-6.1-nova", "low").notes[0]
