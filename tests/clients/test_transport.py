"""The transport, on both libraries, sync and async, against mocks and a loopback server."""

import asyncio
import copy
import gzip
import json
import warnings
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import anthropic
import httpx
import httpx2
import openai
import pytest
import strategies as some
from google import genai
from hypothesis import given
from hypothesis import strategies as st
from support import CHAT, GEMINI, MESSAGES, USER

from llm_effort import ArgumentError, EffortWarning, Registry, register_model
from llm_effort.clients import effort
from llm_effort.http import EffortTransport

pytestmark = pytest.mark.filterwarnings("ignore::llm_effort.EffortWarning")

OPENAI = "https://api.openai.com/v1/chat/completions"
GATEWAY = "https://openrouter.ai/api/v1/chat/completions"
O3 = {"model": "o3", **CHAT}
LEVELS = {"error": {"message": "Unsupported value: 'max'. Supported values are: 'low', 'high'."}}


class Wire:
    """Posts through an EffortTransport to a mock, and keeps what arrives there."""

    def __init__(self, library, is_async):
        self.library, self.is_async, self.requests = library, is_async, []
        self.answer = lambda body: library.Response(200, json={})

    def connect(self, tier, **options):
        def handle(request):
            self.requests.append(request)
            return self.answer(request.content)

        self.transport = EffortTransport(tier, self.library.MockTransport(handle), **options)
        return self

    def post(self, url, **content):
        async def post_async():
            async with self.library.AsyncClient(transport=self.transport) as client:
                return await client.post(url, **content)

        if self.is_async:
            return asyncio.run(post_async())
        with self.library.Client(transport=self.transport) as client:
            return client.post(url, **content)

    def refuse(self, word, error=LEVELS, status=400):
        self.answer = lambda body: self.library.Response(
            status if word in body else 200, json=error
        )

    @property
    def bodies(self):
        return [json.loads(request.content) for request in self.requests]


@pytest.fixture(params=[httpx2, httpx], ids=["httpx2", "httpx"])
def library(request):
    return request.param


@pytest.fixture(params=[False, True], ids=["sync", "async"])
def wire(request, library):
    return Wire(library, request.param)


LEVEL = {"generationConfig": {"thinkingConfig": {"thinkingLevel": "LOW"}}}
ADAPTIVE = {"thinking": {"type": "adaptive"}, "output_config": {"effort": "low"}}
AZURE = "https://a.openai.azure.com/openai/deployments"


# fmt: off
@pytest.mark.parametrize(
    ("url", "body", "added"),
    [
        (OPENAI, O3, {"reasoning_effort": "low"}),
        ("https://api.openai.com/v1/responses", {"model": "o3", "input": "Hé\ud800"}, {"reasoning": {"effort": "low"}}),
        ("https://generativelanguage.googleapis.com/v1/models/gemini-3.8-flash:streamGenerateContent?key=k", GEMINI, LEVEL),
        ("https://aiplatform.googleapis.com/v1/projects/p/publishers/anthropic/models/claude-opus-5:rawPredict", MESSAGES, ADAPTIVE),
        ("https://bedrock-runtime.us-east-1.amazonaws.com/model/us.anthropic.claude-opus-5-v1%3A0/invoke", MESSAGES, ADAPTIVE),
        (f"{AZURE}/o3/chat/completions", CHAT, {"reasoning_effort": "low"}),
        (f"{AZURE}/o3/chat/completions", {**CHAT, "model": "mine"}, {"reasoning_effort": "low"}),
        (f"{AZURE}/mine/chat/completions", O3, {"reasoning_effort": "low"}),
        ("http://localhost:11434/api/chat", {**CHAT, "model": "qwen3:8b"}, {"think": True}),
    ],
)
def test_the_host_the_api_and_the_model_come_from_the_request(wire, url, body, added):
    wire.connect("low").post(url, content=json.dumps(body), headers={"x-key": "k"}, timeout=7)
    [request] = wire.requests
    assert wire.bodies == [{**body, **added}]
    assert (str(request.url), request.headers["x-key"]) == (url, "k")
    assert request.headers["content-length"] == str(len(request.content))
    assert request.extensions["timeout"]["read"] == 7


@pytest.mark.parametrize(
    ("url", "content", "headers"),
    [
        ("https://api.openai.com/v1/embeddings", O3, {}),
        (OPENAI, b'{"model": "o3", "messages": [], "seed": 1e400}', {}),
        pytest.param(OPENAI, b'{"model": "o3", "messages": %s}' % (b"[" * 99999 + b"]" * 99999), {}, id="deep"),
        ("https://api.openai.com/v1/threads/t/messages", USER, {}),
        (OPENAI, O3, {"authorization": "AWS4-HMAC-SHA256 Credential=dummy"}),
        (OPENAI, O3, {"content-type": "text/plain"}),
        (OPENAI, O3, {"content-encoding": "br"}),
        (OPENAI, [O3], {}),
        (OPENAI, b"{", {}),
        (OPENAI, {**O3, "reasoning_effort": "low"}, {}),
        (OPENAI, {**O3, "model": "o3-pro"}, {}),
    ],
)
def test_what_is_not_ours_to_change_passes_byte_for_byte(wire, url, content, headers):
    raw = content if isinstance(content, bytes) else json.dumps(content, indent=3).encode()
    wire.connect("low").post(url, content=raw, headers=headers)
    assert [request.content for request in wire.requests] == [raw]
# fmt: on


def test_a_callable_tier_and_a_new_row_take_effect_at_once(wire):
    wire.connect(iter(["low", "off", None, "max"]).__next__)
    for _ in range(3):
        wire.post(OPENAI, json={**O3, "model": "gpt-5.5"})
    register_model("*", ceiling="medium")
    wire.post(OPENAI, json=O3)
    assert [body.get("reasoning_effort") for body in wire.bodies] == ["low", "none", None, "medium"]


def test_a_provider_and_a_registry_can_be_given(wire):
    registry = Registry.builtin().with_model("acme", off=True)
    wire.connect(False, provider="zai", registry=registry).post(
        OPENAI, json={**O3, "model": "acme"}
    )
    assert wire.bodies[0]["thinking"] == {"type": "disabled"}
    for bad in (
        {"tier": "hgih"},
        {"tier": "low", "provider": "zia"},
        {"tier": "low", "registry": 1},
    ):
        with pytest.raises(ArgumentError):
            EffortTransport(inner=wire.transport, **bad)


def test_headers_are_read_and_betas_are_added(wire):
    turn = {"role": "system", "content": [], "output_config": {"effort": "low"}}
    headers = {"anthropic-beta": "mine", "anthropic-version": "2026-10-21"}
    wire.connect("low")
    for body in (
        {"model": "claude-opus-5", "messages": [turn]},
        {"model": "claude-3-haiku", "top_k": 1},
    ):
        wire.post("https://api.anthropic.com/v1/messages", json=body, headers=headers)
    betas = [request.headers["anthropic-beta"] for request in wire.requests]
    assert betas == ["mine,mid-conversation-output-config-2026-07-01", "mine"]
    assert wire.bodies[1] == {"model": "claude-3-haiku"}


@pytest.mark.parametrize("status", [400, 422, 500])
def test_a_refusal_is_healed_and_remembered(wire, status):
    wire.connect("max").refuse(b"max", status=status)
    with pytest.warns(EffortWarning) as caught:
        assert wire.post(GATEWAY, json={**O3, "model": "acme/x1"}).status_code == 200
    assert "sent again with reasoning.effort 'max' → 'high'" in str(caught[-1].message)
    register_model("other", tiers=["low"])
    wire.post(GATEWAY, json={**O3, "model": "acme/x1"})
    assert [body["reasoning"]["effort"] for body in wire.bodies] == ["max", "high", "high"]
    assert "1 lessons" in repr(wire.transport.registry)
    assert "0 lessons" in repr(Registry.default())


def test_resends_are_few_and_a_cure_that_failed_is_forgotten(wire):
    wire.connect("max").refuse(b"", "invalid_reasoning_effort")
    assert wire.post(GATEWAY, json={**O3, "model": "acme/x1"}).json() == "invalid_reasoning_effort"
    efforts = [body.get("reasoning", {}).get("effort") for body in wire.bodies]
    assert efforts == ["max", "xhigh", "high", "medium", "low", None]
    assert wire.transport.registry is Registry.default()


@pytest.mark.parametrize(
    ("status", "error", "sent"),
    [(400, {"error": "no"}, 2), (429, LEVELS, 1), (503, LEVELS, 1), (500, {"error": "no"}, 1)],
)
def test_any_other_response_reaches_the_caller_intact(wire, status, error, sent):
    headers = {"content-encoding": "gzip", "x-request-id": "1"}
    stream = wire.library.ByteStream(gzip.compress(json.dumps(error).encode()))
    wire.connect("max").answer = lambda body: wire.library.Response(
        status, headers=headers, stream=stream
    )
    response = wire.post(GATEWAY, json={**O3, "model": "acme/x1"})
    assert (response.status_code, response.json(), response.headers) == (status, error, headers)
    assert len(wire.requests) == sent


def test_a_damaged_error_is_the_callers_to_report(wire):
    damaged = {
        "headers": {"content-encoding": "gzip"},
        "stream": wire.library.ByteStream(b"no gzip data"),
    }
    wire.connect("low").answer = lambda body: wire.library.Response(400, **damaged)
    with pytest.raises(wire.library.DecodingError):
        wire.post(OPENAI, json=O3)


def test_a_stream_is_not_buffered(library):
    sent = []

    def chunks():
        for chunk in (b"a", b"b"):
            sent.append(chunk)
            yield chunk

    inner = library.MockTransport(lambda request: library.Response(200, content=chunks()))
    client = library.Client(transport=EffortTransport("low", inner))
    with client.stream("POST", OPENAI, json=O3) as response:
        assert (next(response.iter_raw()), sent) == (b"a", [b"a"])


def test_threads_lose_no_lesson():
    wire = Wire(httpx2, is_async=False).connect("max")
    wire.refuse(b"max")
    with ThreadPoolExecutor(8) as pool:
        responses = pool.map(
            lambda n: wire.post(GATEWAY, json={**O3, "model": f"a/x{n}"}), range(40)
        )
        assert {response.status_code for response in responses} == {200}
    assert "40 lessons" in repr(wire.transport.registry)
    assert copy.deepcopy(wire.transport) is wire.transport


@pytest.mark.parametrize(("tier", "shown"), [("high", "'high'"), (False, "False"), (str, "tier")])
def test_with_no_inner_transport_the_error_shows_the_line_to_use(tier, shown):
    with pytest.raises(ArgumentError) as caught:
        EffortTransport(tier)
    assert str(caught.value).endswith(f"import attach; attach(client, {shown}, override=True)")


def test_it_overrides_a_requests_own_effort_but_not_a_block(plain):
    plain.connect("low").post(OPENAI, json={**O3, "reasoning_effort": "high"})
    with effort("medium"):
        plain.post(OPENAI, json=O3)
    assert [body["reasoning_effort"] for body in plain.bodies] == ["low", "medium"]


def test_the_official_sdks(server):
    transport = EffortTransport("low", httpx2.HTTPTransport())
    where = {"api_key": "dummy", "base_url": server.url}
    with openai.OpenAI(**where, http_client=openai.DefaultHttpxClient(transport=transport)) as gpt:
        gpt.responses.create(model="o3", input="Hi", temperature=0)
        gpt.responses.create(model="o3", input="Hi", temperature=0)
    assert server.last() == {"model": "o3", "input": "Hi", "reasoning": {"effort": "low"}}

    async def ask_claude():
        around = EffortTransport("low", httpx2.AsyncHTTPTransport())
        http_client = anthropic.DefaultAsyncHttpxClient(transport=around)
        async with anthropic.AsyncAnthropic(**where, http_client=http_client) as claude:
            await claude.messages.create(model="claude-opus-5", max_tokens=2000, messages=[USER])

    asyncio.run(ask_claude())
    assert server.last()["output_config"] == {"effort": "low"}
    options = {"base_url": server.url, "client_args": {"transport": transport}}
    with genai.Client(api_key="dummy", http_options=options) as google:
        google.models.generate_content(model="gemini-3.8-flash", contents="Hi")
    assert server.last()["generationConfig"] == LEVEL["generationConfig"]


KEYS = [
    "model",
    "messages",
    "thinking",
    "type",
    "max_tokens",
    "reasoning",
    "effort",
    "error",
    "role",
]
junk = some.json_with(KEYS, ["o3", "claude-haiku-4-5", "max", "Unknown parameter: thinking"])


@given(
    st.sampled_from(
        [OPENAI, GATEWAY, "https://a.example/v1/messages", "https://a.example/api/chat"]
    ),
    st.dictionaries(st.sampled_from(KEYS), junk),
    some.models,
    some.efforts,
    junk,
)
def test_any_request_and_any_error_give_the_providers_response(url, body, model, tier, error):
    wire = Wire(httpx2, is_async=False).connect(tier)
    wire.answer = lambda _: httpx2.Response(400, content=json.dumps(error))
    with warnings.catch_warnings(action="ignore"):
        assert wire.post(url, content=json.dumps({"model": model, **body})).json() == error


@pytest.fixture
def plain():
    """One wire is enough for what the sync and the async transport share."""
    return Wire(httpx2, is_async=False)


def test_the_callers_betas_are_read_and_kept(plain):
    turn = {"role": "system", "content": [], "output_config": {"effort": "low"}}
    thinking = {"type": "enabled", "budget_tokens": 9000}
    url, mine = "https://api.anthropic.com/v1/messages", "mine,interleaved-thinking-2025-05-14"
    body = {**CHAT, "model": "claude-sonnet-4-5", "max_tokens": 2000, "thinking": thinking}
    plain.connect(None).post(url, json=body, headers={"anthropic-beta": mine})
    assert plain.bodies == [body]
    binding = "thinking-binding-controls-2026-08-01"
    body = {"model": "claude-opus-5-6", "messages": [turn, USER], "thinking": {"block_binding": {}}}
    plain.post(url, json=body, headers={"anthropic-beta": f"mine,{binding}"})
    betas = f"mine,{binding},mid-conversation-output-config-2026-07-01"
    assert plain.requests[1].headers["anthropic-beta"] == betas


def test_a_chunked_body_is_sent_whole_and_compact_with_its_text_as_it_was(plain):
    plain.connect("low").post(OPENAI, content=iter(['{"model": "o3", "user": "Zoë"}'.encode()]))
    assert (
        plain.requests[0].content.decode() == '{"model":"o3","user":"Zoë","reasoning_effort":"low"}'
    )
    assert "transfer-encoding" not in plain.requests[0].headers


def test_the_warnings_say_what_was_done(plain):
    reply = {"role": "assistant", "content": "51", "reasoning_content": "Hm"}
    body = {"model": "gpt-5.5", "messages": [USER, reply, USER, reply, USER]}
    plain.connect("max").refuse(b"Hm", "messages.1: property 'reasoning_content' is unsupported")
    with pytest.warns(EffortWarning) as caught:
        plain.post(OPENAI, json=body)
        plain.post(OPENAI, json={"model": "claude-haiku-4-5", "thinking": {}, "max_tokens": "x"})
    assert [str(warning.message) for warning in caught] == [
        "gpt-5.5 at effort max: max → xhigh on this model; choose another effort or model",
        "gpt-5.5 refused the request; it is sent again with messages.*.reasoning_content removed",
        "the request is sent as it is: the body's max_tokens must be a number of tokens, not 'x'",
    ]


def test_an_error_that_echoes_the_callers_text_teaches_nothing_from_it(plain):
    plain.connect("low").refuse(
        b"low", {"detail": [{"input": "Unknown parameter: reasoning_effort"}]}
    )
    plain.post(OPENAI, json=O3)
    assert plain.bodies[1] == O3
    assert plain.transport.registry is Registry.default()


def test_its_own_registry_holds_before_and_after_a_lesson(plain):
    registry = (
        Registry.builtin().with_provider("corp", like="openrouter").with_model("o3", ceiling="low")
    )
    plain.connect("max", provider="corp", registry=registry).refuse(b"max")
    for model in ("o3", "acme", "o3"):
        plain.post(OPENAI, json={**O3, "model": model})
    assert [body["reasoning"]["effort"] for body in plain.bodies] == ["low", "max", "high", "low"]


def test_an_error_in_chunks_comes_back_whole_with_its_extensions(wire):
    class Chunks(wire.library.SyncByteStream, wire.library.AsyncByteStream):
        def __iter__(self):
            yield from (b"Too ", b"long")

        async def __aiter__(self):
            for chunk in self:
                yield chunk

    extensions = {"http_version": b"HTTP/2"}
    wire.answer = lambda _: wire.library.Response(400, stream=Chunks(), extensions=extensions)
    response = wire.connect("low").post(OPENAI, json=O3)
    assert (response.text, response.http_version) == ("Too long", "HTTP/2")


def test_closing_it_closes_the_inner_transport():
    inner = mock.AsyncMock(close=mock.Mock())
    with EffortTransport("low", inner):
        pass
    asyncio.run(EffortTransport("low", inner).aclose())
    assert (inner.close.call_count, inner.aclose.await_count) == (1, 1)
