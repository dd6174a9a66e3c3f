"""Every request that carries an effort gets it or gives a warning, and no other is touched."""

import gzip

import anthropic
import httpx2
import pytest
from mock_host import ANYWHERE, CLAUDE, GPT, OPENAI, Host, refusing
from sdks import CLAUDE as ADAPTIVE
from sdks import LEVEL, SDKS
from support import (
    CHAT,
    CONVERSE,
    GEMINI,
    MESSAGES,
    RESPONSES,
    USER,
    at,
    budget,
    flat,
    nested,
    update,
)

from llm_effort import ABSENT, EffortWarning, Registry, StrictError
from llm_effort.clients import attach

quiet = pytest.mark.filterwarnings("ignore::llm_effort.EffortWarning")

V1 = "https://api.openai.com/v1"
GOOGLE = "https://generativelanguage.googleapis.com/v1/models/gemini-3.8-flash"
BEDROCK = "https://bedrock-runtime.us-east-1.amazonaws.com/model"
ARN = "arn%3Aaws%3Abedrock%3Aus-east-1%3A1%3A"
OPUS = {"model": "claude-opus-5", **CHAT}
INVOKED = {**MESSAGES, "anthropic_version": "bedrock-2023-05-31"}
O3 = {"model": "o3", **RESPONSES}


# fmt: off
@quiet
@pytest.mark.parametrize(
    ("url", "body", "inside", "added"),
    [
        (f"{CLAUDE}/count_tokens?beta=true", OPUS, "", ADAPTIVE),
        ("https://aiplatform.googleapis.com/v1/publishers/anthropic/models/count-tokens:rawPredict", OPUS, "", ADAPTIVE),
        (f"{V1}/responses/input_tokens", O3, "", nested("high")),
        (f"{V1}/responses/compact", O3, "", nested("high")),
        (f"{GOOGLE}:countTokens", {"generateContentRequest": GEMINI}, "generateContentRequest", LEVEL),
        (f"{BEDROCK}/us.anthropic.claude-opus-5/count-tokens", {"input": {"converse": CONVERSE}}, "input.converse", {"additionalModelRequestFields": ADAPTIVE}),
        (f"{GOOGLE}:batchGenerateContent", {"batch": {"input_config": {"requests": {"requests": [{"request": GEMINI}]}}}}, "batch.input_config.requests.requests.0.request", LEVEL),
        ("https://api.mistral.ai/v1/batch/jobs", {"model": "mistral-small-latest", "endpoint": "/v1/chat/completions", "requests": [{"body": CHAT}]}, "requests.0.body", flat("high")),
        ("https://a.cloud.databricks.com/serving-endpoints/databricks-claude-sonnet-4-5/invocations", CHAT, "", budget(16384)),
        (f"{BEDROCK}/{ARN}inference-profile%2Fus.anthropic.claude-opus-5/converse", CONVERSE, "", {"additionalModelRequestFields": ADAPTIVE}),
        (f"{BEDROCK}/{ARN}application-inference-profile%2Fa1b2/invoke", INVOKED, "", ADAPTIVE),
        (f"{BEDROCK}/openai.gpt-oss-120b-1%3A0/invoke", CHAT, "", flat("high")),
        (f"{V1}/threads/t/runs", {"assistant_id": "a", "model": "o3"}, "", flat("high")),
        ("https://api.perplexity.ai/v1/agent", {"preset": "fast", **RESPONSES}, "", nested("high")),
        (f"{V1}/responses", {"prompt": {"id": "p"}}, "", nested("high")),
        (ANYWHERE, CHAT, "", flat("high")),
        ("https://openrouter.ai/api/v1/chat/completions", {"models": ["openai/o3"], **CHAT}, "", nested("high")),
    ],
)
def test_a_request_that_carries_an_effort_gets_it(url, body, inside, added):
    [sent] = Host("high").post(body, url)
    before, after = (at(each, inside) if inside else each for each in (body, sent))
    assert after == {**before, **added}


@pytest.mark.parametrize(
    ("url", "body"),
    [
        ("https://app.example/surveys/1/responses", {"model": "gpt-5.5", "input": "Yes", "reasoning": "Why not"}),
        ("https://app.example/surveys/spring/responses", {"model": "gpt-5.5", "reasoning": {"effort": "high"}}),
        ("https://chat.example/rooms/lobby/messages", {"model": "o3", "text": "Hi", "thinking": True}),
        (f"{V1}/batches", {"input_file_id": "f", "endpoint": "/v1/embeddings"}),
        (f"{V1}/conversations", {"items": []}),
        (f"{GOOGLE}:countTokens", GEMINI),
        (f"{BEDROCK}/amazon.titan-embed-text-v2%3A0/invoke", {"inputText": "Hi"}),
    ],
)
def test_a_request_for_no_model_is_not_touched_or_reported(url, body):
    host = Host("high", strict=True)
    assert (host.post(body, url), host.seen) == ([body], [])


@pytest.mark.parametrize(
    ("url", "body"),
    [
        (f"{V1}/batches", {"input_file_id": "f", "endpoint": "/v1/responses"}),
        (f"{GOOGLE}:batchGenerateContent", {"batch": {"inputConfig": {"fileName": "f"}}}),
        (f"{BEDROCK}/us.amazon.nova-2-lite-v1%3A0/invoke", {**CONVERSE, "inferenceConfig": {}}),
        (f"{BEDROCK}/us.anthropic.claude-opus-5/count-tokens", {"input": {"invokeModel": {"body": "e30="}}}),
        (f"{BEDROCK}/{ARN}application-inference-profile%2Fa1b2/converse", CONVERSE),
    ],
)
def test_a_request_that_we_cannot_reach_is_reported(url, body):
    host = Host("high")
    with pytest.warns(EffortWarning, match="cannot reach|no effort is sent"):
        assert host.post(body, url) == [body]
    assert (host.seen[0].body, host.seen[0].tier) == (body, None)
    with pytest.raises(StrictError):
        Host("high", strict=True).post(body, url)
# fmt: on


def test_a_body_that_cannot_be_read_is_reported_only_if_its_path_is_a_models():
    host = Host("high")
    host.client._transport.handler = lambda request: httpx2.Response(200)
    packed = {"content": gzip.compress(b"{}"), "headers": {"content-encoding": "gzip"}}
    host.client.post("https://chat.example/messages", **packed)
    with pytest.warns(EffortWarning, match="compressed"):
        host.client.post(OPENAI, **packed)
    assert (len(host.seen), host.codes) == (1, ["untranslated"])


def test_a_signed_request_that_needs_no_change_is_not_reported():
    body = {**GPT, **flat("high")}
    assert Host("high").post(body, headers={"x-amz-content-sha256": "0"}) == [body]


def test_a_row_describes_an_application_profile():
    registry = Registry.builtin().with_model("*/a1b2", like="claude-opus-5")
    url = f"{BEDROCK}/{ARN}application-inference-profile%2Fa1b2/converse"
    [sent] = Host("high", registry=registry).post(CONVERSE, url)
    assert sent["additionalModelRequestFields"] == ADAPTIVE


def test_compaction_takes_no_effort_turns():
    body = {"model": "gpt-6-sol", "input": [update("low"), USER]}
    [sent] = Host().post(body, f"{V1}/responses/compact")
    assert sent == {"model": "gpt-6-sol", "input": [USER], **nested("low")}


def batch(*models):
    return [{"custom_id": m, "params": {"model": m, **MESSAGES}} for m in models]


def test_each_entry_of_a_batch_is_translated_for_its_own_model(server):
    seen = []
    with anthropic.Anthropic(api_key="dummy", base_url=server.url) as claude:
        attach(claude, "high", on_request=seen.append)
        claude.messages.batches.create(requests=iter(batch("claude-opus-5", "claude-haiku-4-5")))
    opus, haiku = (entry["params"] for entry in server.last()["requests"])
    assert opus.items() >= ADAPTIVE.items()
    assert haiku.items() >= budget(16384).items()
    assert [translation.model for translation in seen] == ["claude-opus-5", "claude-haiku-4-5"]


@quiet
def test_a_refused_batch_is_sent_as_it_was_written():
    body = {"requests": batch("claude-opus-5", "claude-3-haiku")}
    first, second = Host("high", refusing("adaptive")).post(body, f"{CLAUDE}/batches")
    assert (at(first, "requests.1.params.thinking"), second) == (ABSENT, body)


def test_googles_inline_batch(server):
    server.answer = lambda request: (200, {"name": "batches/1"})
    with SDKS["gemini"].client(server.url) as client:
        attach(client, "high")
        client.batches.create(model="gemini-3.8-flash", src=[{"contents": "Hi"}])
    entry = at(server.last(), "batch.inputConfig.requests.requests.0.request")
    assert entry.items() >= LEVEL.items()
