"""What `recover` takes, what it learns, and what it promises."""

import json

import httpx2
import openai
import pytest
import strategies as some
from hypothesis import given
from hypothesis import strategies as st
from support import CALL, CHAT, CONVERSE, MESSAGES, TOOLS, USER, added, at, replay, unshared
from test_wordings import CASES, WORDINGS

from llm_effort import ArgumentError, Change, Registry, capabilities_for, recover, testing

BUILTIN = Registry.builtin()
HOST = {"provider": "https://llm.example/v1"}
AT_MAX = {**CHAT, "reasoning_effort": "max"}
LEVELS = "Unsupported value: 'max'. Supported values are: 'low', 'medium', and 'high'."
PARSED = {"error": {"message": LEVELS, "param": "reasoning_effort", "code": None}}
REQUEST = httpx2.Request("POST", "https://llm.example")
RESPONSE = httpx2.Response(400, json=PARSED, request=REQUEST)


@pytest.mark.parametrize(
    "error",
    [
        LEVELS,
        PARSED,
        [PARSED],
        json.dumps(json.dumps(PARSED)).encode(),
        RuntimeError(LEVELS),
        openai.BadRequestError("400", response=RESPONSE, body=PARSED),
        httpx2.HTTPStatusError("400", request=REQUEST, response=RESPONSE),
        {
            "detail": [
                {"loc": ["body", "reasoning_effort"], "msg": "Input should be 'low' or 'high'"}
            ]
        },
    ],
    ids=range(8),
)
def test_an_error_in_any_form(error):
    recovery = recover(AT_MAX, "acme", error, **HOST)
    assert recovery.body == {**CHAT, "reasoning_effort": "high"}
    assert [(c.path, c.before, c.after) for c in recovery.changes] == [
        ("reasoning_effort", "max", "high")
    ]
    assert isinstance(recovery.changes[0], Change)


def test_a_level_that_we_do_not_know_goes_when_it_is_refused():
    body = {**CHAT, "reasoning_effort": "ultra"}
    assert recover(body, "acme", LEVELS.replace("max", "ultra"), **HOST).body == CHAT


def test_one_error_can_refuse_an_effort_and_a_sampling_parameter():
    error = "Unrecognized request arguments supplied: reasoning_effort, top_k"
    assert recover({**AT_MAX, "top_k": 3}, "acme", error, **HOST).body == CHAT


def test_a_lone_max_is_no_list_of_efforts():
    body = {**CHAT, "reasoning_effort": "low"}
    assert recover(body, "acme", "Invalid plan. Supported values are: 'max'.", **HOST) is None


def test_what_is_no_error_is_refused_and_what_is_huge_is_cut():
    with pytest.raises(ArgumentError, match="the error must be a string, an exception or a parsed"):
        recover(AT_MAX, "acme", None)
    unread = httpx2.Response(400, content=iter([b""]), request=REQUEST)
    endless = {"input": LEVELS}
    endless["self"] = endless
    for error in (
        "\\" * 100_000,
        ["x" * 1000] * 1000,
        endless,
        httpx2.HTTPStatusError("", request=REQUEST, response=unread),
    ):
        assert recover(AT_MAX, "acme", error) is None


def test_a_lesson_is_for_that_id_on_that_host_and_api():
    registry = recover(AT_MAX, "acme", LEVELS, **HOST).registry
    assert added(CHAT, "acme", "max", registry=registry, **HOST) == {"reasoning_effort": "high"}
    for model, where in (
        ("acme-2", HOST),
        ("acme", {"provider": "https://other.example/v1"}),
        ("acme", {**HOST, "api": "openai-responses"}),
    ):
        assert not capabilities_for(model, registry=registry, **where).known


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['kind']} {case['model']}")
def test_a_fact_about_the_model_is_learned_and_one_about_the_conversation_is_not(case):
    where = {"provider": case["provider"], "api": case["api"]}
    recovery = recover(case["body"], "acme", case["message"], **where)
    if case["kind"] == "signature-invalid":
        assert recovery.registry is Registry.default()
    elif "this endpoint" in case["message"]:  # It is about one of a gateway's routes.
        assert recovery.registry == Registry.default()
    else:
        again = testing.check_request(
            case["body"], "acme", None, registry=recovery.registry, **where
        )
        assert again.body == recovery.body


def test_a_ceiling_holds_whatever_is_learned():
    registry = BUILTIN.with_model("*", ceiling="low")
    assert (
        recover(AT_MAX, "acme", LEVELS, registry=registry, **HOST).body["reasoning_effort"] == "low"
    )


def test_a_list_says_nothing_about_a_level_that_it_holds_or_that_was_not_sent():
    assert recover({**CHAT, "reasoning_effort": "low"}, "acme", LEVELS, **HOST) is None
    assert recover({**CHAT, "reasoning_effort": "xhigh"}, "acme", LEVELS, **HOST) is None


def test_a_level_in_an_effort_turn():
    body = {"input": [{"type": "configuration_update", "reasoning": {"effort": "max"}}, USER]}
    assert at(recover(body, "gpt-6-sol", LEVELS).body, "input.0.reasoning.effort") == "high"


def steps(body, *errors, model="acme", **where):
    """The bodies that a loop sends as it meets these errors in turn, until it gives up."""
    sent, registry = [], BUILTIN
    for error in errors:
        if (recovery := recover(body, model, error, registry=registry, **where)) is None:
            break
        body, registry = recovery.body, recovery.registry
        sent.append(body)
    return sent


def test_an_error_that_names_no_level_walks_down_and_ends():
    sent = steps(AT_MAX, *["invalid_reasoning_effort"] * 9, **HOST)
    assert [body.get("reasoning_effort") for body in sent] == [
        "xhigh",
        "high",
        "medium",
        "low",
        None,
    ]


REPLAY = {"messages": [USER, {"role": "assistant", "tool_calls": [CALL]}], "tools": TOOLS}
ADAPTIVE = {**MESSAGES, "thinking": {"type": "adaptive"}}
WANTS = ["adaptive thinking is not supported", "thinking.type.enabled is not supported"]


@pytest.mark.parametrize(
    ("body", "first", "second"),
    [
        (
            {**CHAT, "max_tokens": 9},
            "Unknown parameter: max_tokens",
            "Unknown parameter: max_completion_tokens",
        ),
        (REPLAY, "reasoning_content must be passed back", "Unknown field reasoning_content"),
        (ADAPTIVE, *WANTS),
        ({**MESSAGES, "thinking": {"type": "enabled"}}, *WANTS[::-1]),
        (
            {**CHAT, "reasoning_effort": "none", "tools": TOOLS},
            "Reasoning is mandatory",
            "Function tools with reasoning_effort are not supported",
        ),
    ],
)
def test_a_lesson_is_never_undone(body, first, second):
    api = "anthropic-messages" if "thinking" in body else "openai-chat"
    assert len(steps(body, first, second, first, api=api, **HOST)) == 1


def test_a_conflict_that_off_cannot_mend_is_left_to_the_caller():
    error = "Thinking mode does not support this tool_choice"
    assert recover({**CHAT, "tool_choice": "required"}, "glm-5.3", error) is None
    assert (
        recover(
            {**CHAT, "tool_choice": "required", "thinking": {"type": "disabled"}}, "glm-4.7", error
        )
        is None
    )
    assert (
        recover({**MESSAGES, "tool_choice": {"type": "any"}}, "acme", error, api="bedrock-converse")
        is None
    )


THOUGHT = {"reasoningContent": {"reasoningText": {"text": "why", "signature": "c2ln"}}}
SIGNED_CALL = {**CALL, "extra_content": {"google": {"thought_signature": "c2ln"}}}


@pytest.mark.parametrize(
    ("api", "body"),
    [
        (
            "bedrock-converse",
            {
                "messages": [
                    *CONVERSE["messages"],
                    {"role": "assistant", "content": [THOUGHT, {"text": "51"}]},
                ]
            },
        ),
        ("openai-chat", {"messages": [USER, {"role": "assistant", "tool_calls": [SIGNED_CALL]}]}),
        ("gemini-interactions", {"input": [{"type": "thought", "signature": "c2ln"}, USER]}),
    ],
)
def test_a_refused_signature_is_not_sent_again(api, body):
    assert "c2ln" not in str(recover(body, "acme", "Invalid thought signature.", api=api).body)


MESSAGES_SEEN = [case["message"] for case in CASES] + [row[0] for row in WORDINGS]
REQUESTS = st.sampled_from([row[1] for row in WORDINGS]).map(
    lambda request: (request[2], "acme", {"provider": request[0], "api": request[1]})
)


def caps_in(body):
    return [body[key] for key in ("max_tokens", "max_completion_tokens") if key in body]


@given(some.calls() | REQUESTS, st.randoms(use_true_random=False), st.text())
def test_any_run_of_errors_ends_and_touches_nothing_of_the_callers(call, chance, text):
    body, model, where = call
    errors, registry = [text, *chance.sample(MESSAGES_SEEN, 25)], BUILTIN
    for _ in range(30):
        before = unshared(body)
        tried = (recover(body, model, error, registry=registry, **where) for error in errors)
        recovery = next(filter(None, tried), None)
        assert body == before
        if recovery is None:
            return
        assert replay(body, recovery.changes) == recovery.body != body
        assert all(recovery.body.get(key) == body.get(key) for key in ("tools", "tool_choice"))
        assert str(recovery.body).count("'Hi'") == str(body).count("'Hi'")
        assert min(caps_in(recovery.body), default=0) == min(caps_in(body), default=0)
        body, registry = recovery.body, recovery.registry
    pytest.fail("the loop did not end")
