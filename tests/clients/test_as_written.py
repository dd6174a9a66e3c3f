"""When the caller's own request may be sent, and that the short way sends what the long one does."""

import json

import httpx2
import openai
import pytest
import strategies as some
from hypothesis import given
from hypothesis import strategies as st
from mock_host import CLAUDE, GATEWAY, GPT, OPENAI, Host
from support import CHAT, MESSAGES, USER, budget, flat, level, nested, send, update

from llm_effort import testing
from llm_effort.clients import attach

pytestmark = pytest.mark.filterwarnings("ignore::llm_effort.EffortWarning")
ANSWERS = "https://api.openai.com/v1/responses"
SOL = {"model": "gpt-6-sol", "input": [USER], **nested("low")}
OPUS = {"model": "claude-opus-5", **MESSAGES, **level("low")}
HAIKU = {"model": "claude-haiku-4-5", **MESSAGES}
ROUTED = {"model": "anthropic/claude-opus-5", **CHAT, **nested("low")}


# fmt: off
@pytest.mark.parametrize(
    ("url", "body", "is_sent"),
    [
        (OPENAI, GPT | flat("medium"), True),
        (OPENAI, GPT | flat("high"), False),
        (OPENAI, GPT, True),
        (OPENAI, GPT | {"model": "gpt-5-pro"}, False),
        (OPENAI, GPT | flat("low") | {"think": "high"}, False),
        (OPENAI, GPT | nested("lots"), False),
        (ANSWERS, SOL | {"input": [USER, update("medium"), USER]}, True),
        (ANSWERS, SOL | {"input": [USER, update("high"), USER]}, False),
        (ANSWERS, SOL | {"reasoning": {"effort": "low", "mode": "pro"}}, False),
        (CLAUDE, OPUS | {"fallbacks": [{"model": "claude-opus-5", **level("low")}]}, True),
        (CLAUDE, OPUS | {"fallbacks": [{"model": "claude-opus-5", **level("max")}]}, False),
        (CLAUDE, HAIKU | budget(8192), True),
        (CLAUDE, HAIKU | budget(8193), False),
        (GATEWAY, ROUTED | {"verbosity": "max"}, False),
    ],
)
def test_the_callers_request_is_sent_only_within_the_ceiling(url, body, is_sent):
    body = body | {"stop": ["END"], "top_k": 1, "reasoning_split": True}
    host = Host("low", lambda sent: None if sent == body else "No.", ceiling="medium", override=True)
    assert (body in host.post(body, url)) is is_sent
# fmt: on


URLS = {"openai-chat": "/v1/chat/completions", "openai-responses": "/v1/responses", "anthropic-messages": "/v1/messages"}  # fmt: skip


def sent_by(tier, url, body, **options):
    requests = []

    def answer(request):
        requests.append((request.content, request.headers.get("anthropic-beta")))
        return httpx2.Response(400 if len(requests) == 1 else 200, json={"error": "No."})

    client = httpx2.Client(transport=httpx2.MockTransport(answer), trust_env=False)
    attach(client, tier, **options)
    client.post(url, json=body)
    return requests


@given(
    st.data(),
    some.models,
    st.sampled_from([*URLS]),
    testing.settings(),
    st.sampled_from([None, True]),
)
def test_a_listener_changes_nothing_that_is_sent(data, model, api, tier, override):
    """With `on_request`, every call takes the long way."""
    body = {"model": model, **data.draw(testing.bodies(api))}
    call = tier, f"https://openrouter.ai/api{URLS[api]}", body
    assert sent_by(*call, override=override) == sent_by(*call, override=override, on_request=id)


def test_a_lesson_that_another_call_learns_meanwhile_does_not_cost_this_one_its_remedy():
    sent = []

    def answer(request):
        sent.append(json.loads(request.content)["reasoning_effort"])
        if len(sent) == 1:
            client.post(OPENAI, json=GPT)
        if b"high" in request.content:
            return httpx2.Response(400, json={"error": "Supported values are: 'low', 'medium'."})
        return httpx2.Response(200)

    client = httpx2.Client(transport=httpx2.MockTransport(answer), trust_env=False)
    attach(client, "high")
    client.post(OPENAI, json=GPT)
    assert sent == ["high", "high", "medium", "medium"]


def test_an_error_that_is_not_json_or_a_body_that_recovery_cannot_read():
    def answer(request):
        return httpx2.Response(400, text="{Unknown parameter: reasoning_effort")

    client = httpx2.Client(transport=httpx2.MockTransport(answer), trust_env=False)
    seen = []
    attach(client, "high", on_request=seen.append)
    client.post(OPENAI, json=GPT)
    assert [each.body for each in seen] == [GPT | flat("high"), GPT]
    host = Host("high", lambda body: "Unsupported parameter: max_tokens")
    body = {"model": "gpt-4o", **CHAT, "max_tokens": "many"}
    assert host.post(body) == [body]


def test_a_clients_new_base_url_and_headers_are_seen(server):
    import asyncio

    import anthropic

    with openai.OpenAI(api_key="dummy", base_url="http://127.0.0.1:1/v1") as client:
        attach(client, "high")
        client.post(f"{server.url}/chat/completions", body=GPT, cast_to=object)
        client.base_url = server.url
        client.chat.completions.create(**GPT)
    assert server.bodies == [GPT | flat("high")] * 2

    async def other_request():
        async with openai.AsyncOpenAI(api_key="dummy", base_url=server.url) as client:
            attach(client, "high")
            await client.post("/embeddings", body=GPT, cast_to=object)

    asyncio.run(other_request())
    assert server.last() == GPT

    with anthropic.Anthropic(api_key="dummy", base_url=server.url) as client:
        attach(client, provider="anthropic")
        fields = HAIKU | budget(9000) | {"max_tokens": 4000}
        client.messages.create(
            **fields, extra_headers={"Anthropic-Beta": "interleaved-thinking-2025-05-14"}
        )
        client.messages.create(**fields)
    assert [body["thinking"]["budget_tokens"] for body in server.bodies[-2:]] == [9000, 3000]


def test_a_long_history_of_an_sdks_objects_is_searched_for_effort_turns():
    reply = openai.types.chat.ChatCompletionMessage(role="assistant", content="1")
    turn = {"role": "system", "content": "", "configuration_update": nested("low")}
    for said in (reply, json.loads(reply.model_dump_json(exclude_none=True))):
        history = [USER, said] * 5
        assert send({"messages": [*history, turn]}, "o3", None) == {
            "messages": history,
            **flat("low"),
        }
