"""Sampling parameters go only where the model refuses them."""

import pytest
from support import CONVERSE, MESSAGES, RESPONSES, at, send

from llm_effort import (
    ABSENT,
    explain_request,
)

SAMPLING = {"temperature": 0.5, "top_p": 0.9, "top_k": 5, "presence_penalty": 1, "stop": ["x"]}


@pytest.mark.parametrize(
    ("model", "tier", "provider", "left"),
    [
        ("gpt-5.5", "low", None, "top_k"),
        ("gpt-5.5", False, None, "temperature top_p top_k"),
        ("gpt-6.1-sol", False, None, "top_k"),
        ("gpt-4o", "low", None, "temperature top_p top_k presence_penalty stop"),
        ("claude-haiku-4-5", "low", None, "presence_penalty stop"),
        ("claude-haiku-4-5", False, None, "temperature top_k presence_penalty stop"),
        ("claude-sonnet-4", False, None, "temperature top_p top_k presence_penalty stop"),
        ("claude-opus-4-7", False, None, "presence_penalty stop"),
        ("deepseek-flash", "low", None, "top_k stop"),
        ("deepseek-flash", False, None, "temperature top_p top_k presence_penalty stop"),
        ("glm-4.7", "low", None, "top_k stop"),
        ("glm-5.3", False, None, "top_k stop"),
        ("qwen3.8-max", "low", None, "temperature top_p top_k presence_penalty stop"),
        ("kimi-k2.6", False, None, "top_k stop"),
        ("grok-4.7", "low", None, "temperature top_p top_k"),
        ("gpt-oss-120b", "low", "groq", "temperature top_p top_k stop"),
        ("grok-4.7", "low", "groq", "temperature top_p top_k"),
    ],
)
def test_sampling_goes_only_where_it_is_refused(model, tier, provider, left):
    out = send({**MESSAGES, **SAMPLING}, model, tier, provider=provider)
    assert [key for key in SAMPLING if key in out] == left.split()


@pytest.mark.parametrize(
    ("model", "tier", "fields", "left"),
    [
        ("claude-haiku-4-5", False, {"top_p": 0.9}, ["top_p"]),
        ("claude-haiku-4-5", False, {"top_p": 0.9, "temperature": None}, ["top_p", "temperature"]),
        ("claude-3-haiku", False, {"top_p": 1, "anthropic_version": "2026-10-21"}, []),
        (
            "claude-3-haiku",
            False,
            {"top_p": 1, "anthropic_version": "vertex-2023-10-16"},
            ["top_p"],
        ),
        ("mistral-small-latest", "high", {"temperature": 0}, []),
        ("mistral-small-latest", "high", {"temperature": 0, "top_p": 1}, ["temperature", "top_p"]),
        ("mistral-small-latest", "high", {"temperature": 0.2}, ["temperature"]),
        ("mistral-small-latest", False, {"temperature": 0}, ["temperature"]),
    ],
)
def test_sampling_that_depends_on_the_body(model, tier, fields, left):
    out = send({**MESSAGES, **fields}, model, tier)
    assert [key for key in out if key in SAMPLING] == left


def test_sampling_is_found_where_each_api_keeps_it():
    config = {"temperature": 0.5, "topP": 0.9, "stopSequences": ["x"]}
    body = {**CONVERSE, "inferenceConfig": config, "additionalModelRequestFields": {"top_k": 5}}
    out = send(body, "us.anthropic.claude-opus-5", False)
    assert out["inferenceConfig"] == {"stopSequences": ["x"]}
    assert out["additionalModelRequestFields"] == {"thinking": {"type": "disabled"}}
    assert "inferenceConfig" not in send(body, "us.openai.gpt-6-sol", False)
    assert send(body, "us.amazon.nova-2-lite-v1:0", "medium")["inferenceConfig"] == config
    assert at(send(body, "us.amazon.nova-2-lite-v1:0", "high"), "inferenceConfig.topP") is ABSENT


def test_logprobs_leave_the_include_list():
    logprobs = "message.output_text.logprobs"
    result = explain_request({**RESPONSES, "include": ["a", logprobs]}, "gpt-5.5", "low")
    assert result.body["include"] == ["a"]
    assert "refuses logprobs" in result.notes[0]
    assert "include" not in send({**RESPONSES, "include": [logprobs]}, "gpt-5.5", "low")
    assert send({**RESPONSES, "include": []}, "gpt-5.5", "low")["include"] == []
