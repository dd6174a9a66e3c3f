"""The worst case is the request that the caller wrote."""

import json

import anthropic
import httpx2
import openai
import pytest
import strategies as some
from hypothesis import given
from hypothesis import strategies as st
from mock_host import ANYWHERE, GPT, Host, refusing
from support import CHAT, MESSAGES, USER, flat

from llm_effort import EffortWarning, StrictError, testing
from llm_effort.clients import attach

pytestmark = pytest.mark.filterwarnings("ignore::llm_effort.EffortWarning")

PATHS = {
    "openai-chat": "/v1/chat/completions",
    "openai-responses": "/v1/responses",
    "anthropic-messages": "/v1/messages",
    "bedrock-converse": "/model/m/converse",
    "gemini": "/v1/models/m:generateContent",
    "gemini-interactions": "/v1/interactions",
    "ollama": "/api/chat",
}
WORDS = """reasoning effort think level budget max_completion_tokens max_tokens temperature enabled
adaptive disabled none low medium high output_config template 0 true false""".split()  # noqa: SIM905
ERRORS = ["Unsupported parameter: temperature", "Supported values are: 'low'", "Reasoning is mandatory"]  # fmt: skip


@given(
    some.calls(),
    testing.settings(),
    st.sets(st.sampled_from(WORDS), max_size=3),
    st.sets(st.sampled_from(WORDS), max_size=1),
    st.tuples(st.sampled_from([400, 422]), st.text(max_size=9) | st.sampled_from(ERRORS)),
    st.booleans(),
    st.booleans(),
)
def test_an_attached_client_succeeds_whenever_a_plain_one_does(
    call, tier, refused, needed, error, override, is_unknown
):
    body, model, where = call
    body = {**body, "model": "acme-1" if is_unknown else model}

    def judge(sent):
        text = json.dumps(sent).lower()
        is_valid = all(word in text for word in needed) and not any(w in text for w in refused)
        return None if is_valid else error

    host = Host(tier, judge, provider=where["provider"], override=override)
    for _ in range(2):  # What the first call taught must not spoil the second.
        sent = host.post(body, f"https://llm.example{PATHS[where['api']]}")
        assert host.response.is_success or (judge(body) and sent.count(body) == 1)
        assert len(sent) <= 6
    assert [translation.body for translation in host.seen] == [
        json.loads(request.content) for request in host.requests
    ]


def test_the_callers_request_is_sent_once_and_its_error_is_the_one_returned():
    host = Host("high", lambda body: "Ours" if "reasoning_effort" in body else "Yours")
    with pytest.warns(EffortWarning) as caught:
        assert host.efforts() == ["high", None]
    assert host.response.json() == {"error": {"message": "Yours"}}
    assert [str(warning.message) for warning in caught] == [
        "gpt-5.5 refused the translated request; it is sent again as you wrote it, with"
        " reasoning_effort 'high' removed"
    ]
    assert (host.codes, host.seen[-1].tier) == (["sent-as-written"], None)


def test_after_a_remedy_fails_the_caller_gets_the_error_of_its_own_request():
    own = {"model": "acme", **CHAT, "temperature": 0}
    host = Host(None, lambda body: "Unsupported parameter: temperature" if body == own else "No.")
    assert len(host.post(own, ANYWHERE)) == 2
    assert "temperature" in host.response.text


@pytest.mark.parametrize(
    ("own", "efforts"),
    [({}, ["low"]), (flat("high"), ["low"]), (flat("none"), ["low", "none"]), ({"reasoning": [1]}, ["low"])],
)  # fmt: skip
def test_the_callers_request_is_not_sent_if_it_is_above_the_ceiling(own, efforts):
    host = Host("low", refusing("low"), ceiling="low", override=True)
    assert host.efforts({**GPT, **own}) == efforts


def test_a_request_that_the_table_calls_hopeless_is_still_sent():
    host, body = Host("low"), {"model": "gpt-6-astra", **CHAT, "tools": [{"type": "function"}]}
    with pytest.warns(EffortWarning, match="refuses tools on this API at every effort"):
        assert host.post(body) == [body]


def test_strict_sends_nothing_that_would_need_a_warning():
    host = Host("high", refusing("high"), strict=True)
    with pytest.raises(StrictError, match="as you wrote it"):
        host.post()
    assert len(host.requests) == 1


def test_a_resend_gets_a_new_idempotency_key(server):
    server.refuse("high")
    with openai.OpenAI(api_key="dummy", base_url=server.url) as client:
        attach(client, "high")
        client.chat.completions.create(**GPT, extra_headers={"Idempotency-Key": "mine"})
        client._idempotency_header = "Idempotency-Key"  # As an SDK that makes its own keys does.
        client.chat.completions.create(**GPT)
    host = Host("high", refusing("high"))
    host.post(headers={"Idempotency-Key": "other"})
    keys = [request.headers["idempotency-key"] for request in (*server.requests, *host.requests)]
    assert (keys[0], keys[4], len({*keys})) == ("mine", "other", 6)


def test_an_sdks_error_is_raised_as_it_would_be(server):
    server.refuse("model", "No such model.")
    with anthropic.Anthropic(api_key="dummy", base_url=server.url) as claude:
        attach(claude, "high")
        with pytest.raises(anthropic.BadRequestError, match="No such model") as caught:
            claude.messages.create(model="claude-opus-5", max_tokens=9000, messages=[USER])
    assert json.loads(caught.value.request.content) == {**MESSAGES, "max_tokens": 9000, "model": "claude-opus-5"}  # fmt: skip


def test_a_failed_connection_is_not_tried_again():
    def hang_up(body):
        raise httpx2.ReadError("Gone")

    host = Host("high", hang_up)
    with pytest.raises(httpx2.ReadError):
        host.post()
    assert len(host.requests) == 1


def test_a_streamed_refusal_can_still_be_streamed_raw(server):
    server.refuse("model")
    with httpx2.Client(base_url=server.url) as client:
        attach(client, "high")
        with client.stream("POST", "/v1/chat/completions", json=GPT) as response:
            assert json.loads(b"".join(response.iter_raw()))["message"] == "No."
    assert len({request.port for request in server.requests}) == 1
