"""Effort turns change the effort in mid-conversation, and keep the provider's prompt cache."""

from itertools import pairwise

import anthropic
import openai
import pydantic
import pytest
from anthropic.types.beta import BetaMessageParam
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule
from openai.types.responses import ResponseInputItemParam
from support import CALL, MESSAGES, TIERS, USER, at, send, update

from llm_effort import ABSENT, EffortTier, Registry, effort_turns, explain_request, translate_kwargs

BETA = "mid-conversation-output-config-2026-07-01"
REPLY = {"role": "assistant", "content": "51"}
OPUS, SOL = "claude-opus-5-6", "gpt-6-sol"


def system(word):
    return {"role": "system", "content": [], "output_config": {"effort": word}}


def chat_update(word):
    return {
        "role": "system",
        "content": "",
        "configuration_update": {"reasoning": {"effort": word}},
    }


def claude(*turns, **fields):
    return {**MESSAGES, "messages": [*turns], **fields}


CALLING = {"role": "assistant", "content": [{"type": "tool_use", "id": "1"}]}
RESULT = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1"}]}


# fmt: off
@pytest.mark.parametrize(
    ("model", "provider", "body", "tier", "expected"),
    [
        (SOL, None, {"input": []}, "high", [update("high")]),
        (OPUS, None, claude(), "max", [system("max")]),
        (OPUS, "vertex", claude(), "low", [system("low")]),
        ("anthropic/claude-opus-5.6", "openrouter", {"messages": []}, "low", [chat_update("low")]),
        (SOL, None, {"input": [update("low"), USER, REPLY]}, "max", [update("max")]),
        (SOL, None, {"input": [], "previous_response_id": "r", "reasoning": {"effort": "low"}}, "low", [update("low")]),
        ("gpt-6-astra", "https://llm.example/v1", {"input": [update("low"), USER, REPLY]}, "max", [update("max")]),
        (SOL, None, {"input": [USER, REPLY], "conversation": "c", "reasoning": {"effort": "low"}}, "low", [update("low")]),
        (SOL, None, {"input": [USER], "reasoning": {"effort": "low"}}, "low", [update("low")]),
        (SOL, None, {"input": [update("low"), USER]}, "max", [update("max")]),
        (OPUS, None, claude(system("low"), USER, {"role": "assistant", "content": [{"type": "text"}]}), "max", [system("max")]),
        # Nothing changes.
        (SOL, None, {"input": [update("low"), USER, REPLY]}, "low", []),
        (SOL, None, {"input": [USER, REPLY], "reasoning": {"effort": "low"}}, "low", []),
        (OPUS, None, claude(), None, []),
        # The endpoint has none, or is not known to.
        ("gpt-5.6-sol", None, {"input": []}, "low", []),
        (SOL, None, {"messages": []}, "low", []),
        (SOL, "azure", {"input": []}, "low", []),
        (SOL, "https://llm.example/v1", {"input": []}, "low", []),
        ("openai/gpt-6.1-terra", "openrouter", {"messages": []}, "low", []),
        ("claude-opus-5", "bedrock", claude(), "low", []),
        ("claude-mythos-5-1", "bedrock", claude(anthropic_version="bedrock-2023-05-31"), "low", []),
        ("gemini-3.8-flash", None, {"contents": []}, "low", []),
        # The vendors' limits.
        (SOL, None, {"input": [update("low")]}, "max", []),
        (SOL, None, {"input": [], "reasoning": {"mode": "pro"}}, "low", []),
        (SOL, None, {"input": [], "multi_agent": {"enabled": True}}, "low", []),
        (SOL, None, {"input": []}, False, []),
        (SOL, None, {"input": [], "extra_body": {"truncation": "auto"}}, "low", []),
        (SOL, None, {"input": [], "context_management": [{"type": "compaction"}]}, "low", []),
        (OPUS, None, claude(system("low"), USER, CALLING), "max", []),
        (OPUS, None, claude(system("low"), USER, CALLING, RESULT), "max", []),
        (OPUS, "openrouter", {"messages": [USER, {"role": "assistant", "tool_calls": [CALL]}]}, "max", []),
        ("claude-opus-5", None, claude(system("low"), USER, REPLY), False, []),
    ],
)
def test_what_to_append(model, provider, body, tier, expected):
    assert effort_turns(body, model, tier, provider=provider) == expected
# fmt: on


def test_the_items_fit_the_sdks_request_types():
    for kind, body, model in (
        (ResponseInputItemParam, {"input": []}, SOL),
        (BetaMessageParam, claude(), OPUS),
    ):
        [item] = effort_turns(body, model, "xhigh")
        checked = pydantic.TypeAdapter(kind).validate_python(item)
        assert {key: value for key, value in checked.items() if key != "content"} == (
            {key: value for key, value in item.items() if key != "content"}
        )


def test_the_top_level_stays_the_bodys_own_or_the_first_turns():
    turns = [update("low"), USER, REPLY, update("max"), USER]
    result = explain_request({"input": turns}, SOL, "max", strict=True)
    assert (result.body, result.tier) == (
        {"input": turns, "reasoning": {"effort": "low"}},
        EffortTier.MAX,
    )
    own = {"input": turns[1:], "reasoning": {"effort": "medium"}}
    assert send(own, SOL, "max") == send(own, SOL, None) == own


def test_a_last_turn_that_differs_from_the_tier_wins():
    result = explain_request(claude(system("low"), USER), OPUS, "max")
    assert (result.tier, at(result.body, "output_config.effort")) == (EffortTier.LOW, "low")
    assert "append what effort_turns returns" in result.notes[0]


def test_each_is_clamped_where_it_stands_and_none_is_adjacent():
    registry = Registry.builtin().with_model("*", ceiling="high")
    turns = [update("max"), USER, update("low"), update("none"), USER, update("ultra"), USER]
    out = send({"input": turns}, "gpt-6-astra", None, registry=registry)
    assert out["input"] == [update("high"), USER, update("low"), USER, update("high"), USER]
    assert send({"input": turns[3:]}, SOL, None)["input"] == turns[3:]


@pytest.mark.parametrize(
    ("model", "tier", "path", "value"),
    [
        ("claude-opus-4-7", "high", "output_config.effort", "high"),
        ("claude-opus-4-7", None, "output_config.effort", "max"),
        ("claude-opus-5", False, "thinking.type", "disabled"),
    ],
)
def test_they_are_left_out_where_they_would_be_refused_and_for_off(model, tier, path, value):
    speaking = {**system("max"), "content": "Be brief."}
    result = explain_request(claude(system("low"), USER, REPLY, speaking, USER), model, tier)
    assert result.body["messages"] == [
        USER,
        REPLY,
        {"role": "system", "content": "Be brief."},
        USER,
    ]
    assert (at(result.body, path), result.headers) == (value, {})


def test_off_in_the_body_beats_claudes_turns_only_with_no_tier():
    body = claude(system("low"), USER, thinking={"type": "disabled"})
    assert send(body, "claude-opus-5", None) == claude(USER, thinking={"type": "disabled"})
    assert at(send(body, "claude-opus-5", "low"), "thinking.type") == "adaptive"


def test_they_are_left_out_where_the_body_forbids_reasoning():
    registry = Registry.builtin().with_model("claude-opus-5", forbids=["forced-tool"])
    body = claude(system("high"), USER, tool_choice={"type": "any"})
    out = send(body, "claude-opus-5", "high", registry=registry)
    assert (out["messages"], out["thinking"]) == ([USER], {"type": "disabled"})


def test_another_apis_kind_is_left_out():
    out = send(claude(system("low"), USER, chat_update("max"), USER), OPUS, "low")
    assert out["messages"] == [system("low"), USER, USER]
    assert send(claude(USER, {"role": "system", "content": "", "name": "x"}), OPUS, "low")[
        "output_config"
    ] == {"effort": "low"}


def test_the_beta_goes_where_the_endpoint_reads_it():
    body = claude(system("low"), USER)
    assert explain_request(body, OPUS, "low").headers == {"anthropic-beta": BETA}
    invoked = {**body, "anthropic_version": "bedrock-2023-05-31", "anthropic_beta": ["mine"]}
    result = explain_request(invoked, "us.anthropic.claude-opus-5-5", "low")
    assert (result.body["anthropic_beta"], result.headers) == (["mine", BETA], {})
    bound = claude(USER, thinking={"type": "adaptive", "block_binding": {}})
    assert [*explain_request(bound, OPUS, "low").headers.values()] == [
        "thinking-binding-controls-2026-08-01"
    ]


@pytest.mark.parametrize(
    ("options", "kwargs"),
    [
        ({}, {"extra_headers": {"Anthropic-Beta": "mine", "X-Other": "1"}}),
        ({}, {"betas": ["mine"], "extra_headers": {"X-Other": "1"}}),
        ({"default_headers": {"anthropic-beta": "mine"}}, {}),
        ({}, {"betas": ["mine", BETA]}),
    ],
)
def test_kwargs_add_the_beta_beside_the_callers(server, options, kwargs):
    with anthropic.Anthropic(api_key="dummy", base_url=server.url, **options) as client:
        request = claude(system("low"), USER, model=OPUS, max_tokens=2000, **kwargs)
        client.beta.messages.create(**translate_kwargs(request, OPUS, "low", provider=client))
    assert server.headers["anthropic-beta"] == f"mine,{BETA}"


def test_the_api_the_registry_and_an_sdks_sentinels_count():
    registry = Registry.builtin().with_model(SOL, ceiling="low", forbids=["named-tool"])
    where = {"api": "openai-responses", "registry": registry}
    assert effort_turns({"messages": anthropic.omit}, SOL, "max", **where) == [update("low")]
    assert effort_turns({"tool_choice": {"type": "function"}}, SOL, "max", **where) == []
    assert effort_turns({"input": [], "reasoning": anthropic.omit}, SOL, "low") == [update("low")]


def test_two_betas_join_the_callers_and_its_other_headers_stay():
    binding = "thinking-binding-controls-2026-08-01"
    headers = {"Anthropic-Beta": f"mine, {binding}", "X-Other": "1"}
    request = claude(system("low"), USER, thinking={"block_binding": {}}, extra_headers=headers)
    out = translate_kwargs(request, OPUS, "low")
    assert out["extra_headers"] == {"X-Other": "1", "anthropic-beta": f"mine,{binding},{BETA}"}


def test_a_client_gives_the_host():
    with openai.OpenAI(api_key="dummy", base_url="https://openrouter.ai/api/v1") as client:
        kwargs = {"messages": [], "max_tokens": openai.omit}
        assert effort_turns(kwargs, OPUS, "low", provider=client) == [chat_update("low")]


# provider, the key of the history, the top-level effort, an effort turn's effort
PLACES = {
    "responses": ("openai", "input", "reasoning.effort", "reasoning.effort"),
    "messages": ("anthropic", "messages", "output_config.effort", "output_config.effort"),
    "chat": ("openrouter", "messages", "reasoning.effort", "configuration_update.reasoning.effort"),
}
# For each, models that take effort turns, and then one that takes none and stops at xhigh.
MODELS = {
    "responses": [SOL, "gpt-6.3-astra", "gpt-5.5"],
    "messages": ["claude-opus-5", OPUS, "claude-opus-4-7"],
    "chat": [SOL, OPUS, "gpt-5.5"],
}


class Agent(RuleBasedStateMachine):
    """An agent that adds the one line, while its user changes the tier and the model."""

    @initialize(place=st.sampled_from([*PLACES]))
    def start(self, place):
        self.provider, self.key, self.top, self.inner = PLACES[place]
        self.models, self.history, self.previous = MODELS[place], [], None
        self.model = self.models[0]

    @rule(number=st.integers(0, 2))
    def switch_model(self, number):
        self.model, self.previous = self.models[number], None

    @rule(tier=st.sampled_from(TIERS))
    def ask(self, tier):
        request = {self.key: self.history}
        self.history += effort_turns(request, self.model, tier, provider=self.provider)
        self.history.append(USER)
        result = explain_request(request, self.model, tier, provider=self.provider)
        sent = {**result.body, self.key: [*result.body[self.key]]}
        words = [at(turn, self.inner) for turn in sent[self.key]]
        in_force = [at(sent, self.top), *(word for word in words if word is not ABSENT)][-1]
        assert (
            in_force
            == str(result.tier)
            == ("xhigh" if (self.model, tier) == ("gpt-5.5", "max") else tier)
        )
        if self.model == self.models[2]:
            assert set(words) == {ABSENT}
        elif self.previous:
            turns = self.previous[self.key]
            assert {**sent, self.key: sent[self.key][: len(turns)]} == self.previous
        assert not any(ABSENT not in pair for pair in pairwise(words))
        self.previous = sent
        self.history.append(REPLY)


TestAgent = Agent.TestCase
