"""A usual call of openai or anthropic takes a short way, which must do what the long one does."""

import asyncio

import anthropic
import openai
import pytest
from mock_host import GPT, LEVELS
from sdks import CLAUDE as ADAPTIVE
from support import CHAT, budget, flat, level

from llm_effort import ArgumentError
from llm_effort.clients import _exchange, attach

pytestmark = pytest.mark.filterwarnings("ignore::llm_effort.EffortWarning")


@pytest.fixture(params=[openai.OpenAI, openai.AsyncOpenAI])
def kind(request):
    return request.param


@pytest.fixture(params=[None, id], ids=["short", "long"])
def call(request, kind, server):
    """One call of a new attached client. A listener makes it take the long way."""

    def call(tier, **fields):
        client = kind(api_key="dummy", base_url=server.url + "/v1", max_retries=0)
        attach(client, tier, provider="openai", on_request=request.param)
        answer = client.chat.completions.create(**GPT | fields)
        return asyncio.run(answer) if kind is openai.AsyncOpenAI else answer

    return call


def test_a_usual_call_needs_no_exchange(server, monkeypatch):
    monkeypatch.setattr(_exchange, "parts_of", None)
    with openai.OpenAI(api_key="dummy", base_url=server.url + "/v1") as client:
        attach(client, "high")
        client.chat.completions.create(**GPT)
    with anthropic.Anthropic(api_key="dummy", base_url=server.url) as claude:
        attach(claude, "high", override=True)
        claude.messages.create(model="claude-opus-5", **CHAT, max_tokens=9000, **level("low"))
    where = {"azure_endpoint": server.url, "azure_deployment": "gpt-5.5", "api_version": "1"}
    with openai.AzureOpenAI(api_key="dummy", **where) as azure:
        attach(azure, "high")
        azure.chat.completions.create(**GPT | {"model": "mine"})
    assert server.bodies == [
        GPT | flat("high"),
        {"model": "claude-opus-5", **CHAT, "max_tokens": 9000, **ADAPTIVE},
        GPT | {"model": "mine"} | flat("high"),
    ]


def test_a_refusal_is_cured(call, server):
    server.refuse("xhigh", LEVELS)
    call("xhigh")
    assert server.bodies == [GPT | flat("xhigh"), GPT | flat("high")]


def test_the_callers_own_request_is_whole_when_it_is_the_last_resort(call, server):
    server.refuse("reasoning_effort")
    call("high", messages=iter(GPT["messages"]), temperature=0.5, extra_body={"mine": 1})
    assert server.bodies == [
        GPT | {"mine": 1} | flat("high"),
        GPT | {"temperature": 0.5, "mine": 1},
    ]


@pytest.mark.parametrize("status", [401, 429, 500])
def test_another_error_is_raised_with_no_resend(call, server, status):
    server.refuse("messages", status=status)
    with pytest.raises(openai.APIStatusError) as raised:
        call("high")
    assert (raised.value.status_code, server.bodies) == (status, [GPT | flat("high")])


def test_a_request_that_we_left_alone_is_not_sent_twice(call, server):
    server.refuse("messages")
    with pytest.raises(openai.BadRequestError):
        call(None)
    assert server.bodies == [GPT]


@pytest.mark.parametrize(("tier", "sent"), [("high", ["high"]), ("max", ["xhigh", "high"]), ("xhigh", ["xhigh", "high"])])  # fmt: skip
def test_a_tiers_function_is_asked_once(call, server, tier, sent):
    server.refuse("xhigh", LEVELS)
    call(iter([tier]).__next__, messages=iter(GPT["messages"]))
    assert server.bodies == [GPT | flat(word) for word in sent]


def test_a_bad_tier_from_a_function_is_raised(call, server):
    with pytest.raises(ArgumentError, match="'hihg' is not an effort tier"):
        call(lambda: "hihg")
    assert server.bodies == []


def test_a_body_that_cannot_be_translated_is_sent_as_it_is(call, server):
    call("high", max_tokens="many", messages=iter(GPT["messages"]))
    assert server.bodies == [GPT | {"max_tokens": "many"}]


def test_each_calls_own_beta_counts(server):
    body = {"model": "claude-sonnet-4-5", **CHAT, "max_tokens": 4000, **budget(8000)}
    with anthropic.Anthropic(api_key="dummy", base_url=server.url) as claude:
        attach(claude, provider="anthropic")
        for beta in (
            "interleaved-thinking-2025-05-14",
            "other-1",
            "interleaved-thinking-2025-05-14",
        ):
            claude.messages.create(**body, extra_headers={"Anthropic-Beta": beta})
    assert [each["thinking"]["budget_tokens"] > 4000 for each in server.bodies] == [
        True,
        False,
        True,
    ]


def test_a_later_link_has_its_own_provider_and_ceiling(server):
    with openai.OpenAI(api_key="dummy", base_url=server.url + "/v1") as client:
        for options in ({}, {"provider": "openrouter"}, {"ceiling": "low"}):
            with attach(client, "high", **options):
                client.chat.completions.create(**GPT)
    nested = {"reasoning": {"effort": "high"}}
    assert server.bodies == [GPT | flat("high"), GPT | nested, GPT | flat("low")]
