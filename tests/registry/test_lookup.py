"""Ids as they are spelled, base URLs, and telling the API from the body."""

from urllib.parse import urlparse

import httpx2
import pytest
from openai.types.chat import ChatCompletionMessage
from support import CALL, CHAT, CONVERSE, GEMINI, MESSAGES, RESPONSES, TOOLS, USER, added

from llm_effort import EffortError, capabilities_for, explain_request

ARN = "arn:aws:bedrock:us-east-1:000000000000:"


@pytest.mark.parametrize(
    ("spelled", "plain", "provider"),
    [
        (" GPT-5.5-2026-04-23 ", "gpt-5.5", "openai"),
        ("gpt-5-2025-08-07", "gpt-5", "openai"),
        ("gpt-5-1", "gpt-5.1", "openai"),
        ("openai:gpt-5.4", "gpt-5.4", "openai"),
        ("gpt-6.2-astra-law", "gpt-6.2-astra", "openai"),
        ("gpt-35-turbo", "gpt-4o", "openai"),
        ("gpt-4-1106-preview", "gpt-4o", "openai"),
        ("ft:o4-mini-2025-04-16:acme:pro:9b", "o4-mini", "openai"),
        ("claude-opus-4-20250514", "claude-opus-4", "anthropic"),
        ("claude-4-opus-20250514", "claude-opus-4", "anthropic"),
        ("claude-opus-4-0", "claude-opus-4", "anthropic"),
        ("claude-4.6-sonnet", "claude-sonnet-4-6", "anthropic"),
        ("claude-opus-4p8[1m]", "claude-opus-4-8", "anthropic"),
        ("databricks-claude-opus-4_8", "claude-opus-4-8", "anthropic"),
        ("claude-opus-4-5@20251101", "claude-opus-4-5", "vertex"),
        ("publishers/anthropic/models/claude-opus-5", "claude-opus-5", "vertex"),
        ("us-gov.anthropic.claude-opus-4-6-v1", "claude-opus-4-6", "bedrock"),
        (ARN + "foundation-model/anthropic.claude-haiku-4-5-v1:0", "claude-haiku-4-5", "bedrock"),
        ("openai.gpt-oss-120b-1:0", "gpt-oss-120b", "bedrock"),
        ("deepseek.r1-v1:0", "deepseek-r1", "bedrock"),
        ("models/gemini-3.8-flash:generateContent", "gemini-3.8-flash", "google"),
        (
            "projects/p/locations/l/publishers/google/models/gemini-2.5-pro",
            "gemini-2.5-pro",
            "vertex",
        ),
        ("gemini-2.5-flash-lite-preview-09-2025", "gemini-2.5-flash-lite", "google"),
        ("gemini-2.5-pro-preview-tts", "gemini-2.0-flash", "google"),
        ("gemini-3.8-flash-tts", "gemini-2.0-flash", "google"),
        ("anthropic/claude-opus-4.7:nitro", "claude-opus-4-7", "openrouter"),
        ("qwen/qwen-plus:thinking", "qwen-plus", "openrouter"),
        ("accounts/fireworks/models/glm-5p3#accounts/a/deployments/b", "glm-5.3", "fireworks"),
        ("deepseek-v4-1-flash-1017", "deepseek-flash", "deepseek"),
        ("qwen3-8b", "qwen3-32b", "dashscope"),
        ("qwen3-0.6b", "qwen3-32b", "dashscope"),
        ("qwen3:8b", "qwen3-32b", "ollama"),
        ("mistral-small3.2:24b", "mistral-large-2512", "ollama"),
        ("claude-opus4.7", "claude-opus-4-7", "anthropic"),
        ("gemma4:latest", "gemma-4-31b-it", "ollama"),
        ("hf.co/unsloth/Qwen3.8-27B-GGUF:UD-Q5_K_XL", "qwen3.8-max", "ollama"),
    ],
)
def test_spellings(spelled, plain, provider):
    caps = capabilities_for(spelled)
    assert (caps.provider, caps.known, caps.guess) == (provider, True, False)
    assert caps == capabilities_for(plain, provider=provider)


@pytest.mark.parametrize(
    ("url", "provider"),
    [
        ("https://eu.api.openai.com/v1", "openai"),
        ("API.OpenAI.com.", "openai"),
        (httpx2.URL("https://api.deepseek.com/"), "deepseek"),
        ("https://name.openai.azure.com/openai/deployments/d?api-version=1", "azure"),
        ("https://bedrock-mantle.us-east-1.api.aws/anthropic", "bedrock"),
        ("https://us-east5-aiplatform.googleapis.com", "vertex"),
        ("https://coding-intl.dashscope.aliyuncs.com/v1", "dashscope"),
        ("https://user:key@openrouter.ai:443/api/v1", "openrouter"),
        ("https://api.cohere.ai/compatibility/v1", "cohere"),
        ("localhost:11434", "ollama"),
        ("localhost:8000", "compatible"),
        (urlparse("https://api.deepseek.com/v1"), "deepseek"),
        ("https://gateway.ai.cloudflare.com/v1/account/name/openai", "openai"),
        ("https://gateway.ai.cloudflare.com/v1/account/name/compat", "cloudflare-ai-gateway"),
        ("https://router.huggingface.co/together/v1", "together"),
        ("https://opencode.ai/zen/go/v1", "opencode-go"),
        (" Vertex_AI ", "vertex"),
        ("https://api.openai.com.evil.example/v1", "compatible"),
        ("https://notopenrouter.ai/v1", "compatible"),
        ("https://proxy.example/api.deepseek.com", "compatible"),
        ("https://api.deepseek.com@proxy.example", "compatible"),
    ],
)
def test_providers_are_matched_on_the_host_name(url, provider):
    assert capabilities_for("gpt-oss-120b", provider=url).provider == provider
    assert explain_request(CHAT, "gpt-oss-120b", "low", provider=url).provider == provider


ANTHROPIC_TOOLS = [{"name": "calc", "input_schema": {}}]
TOOL_RESULT = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1"}]}
SYSTEM = {"role": "system", "content": "Be brief."}
TOOL_TURNS = [USER, {"role": "assistant", "tool_calls": [CALL]}, {"role": "tool", "content": "1"}]
CHAT_API, MESSAGES_API = "openai-chat", "anthropic-messages"


@pytest.mark.parametrize(
    ("body", "model", "provider", "api"),
    [
        ({}, "gpt-5.5", None, CHAT_API),
        ({}, "gpt-5.5-pro", None, "openai-responses"),
        (RESPONSES, "gpt-5.5", None, "openai-responses"),
        (RESPONSES, "gemini-4-neon", None, "gemini-interactions"),
        (CHAT, "gemini-4-neon", "vertex", CHAT_API),
        (GEMINI, "gemini-4-neon", "https://proxy.example", "gemini"),
        (GEMINI, "google/gemini-4-neon", None, "gemini"),
        (CHAT, "claude-opus-5", None, MESSAGES_API),
        (CHAT, "claude-opus-5", "vertex", MESSAGES_API),
        (MESSAGES, "claude-opus-5", "azure", MESSAGES_API),
        (MESSAGES, "claude-opus-5", "openrouter", CHAT_API),
        (MESSAGES, "claude-opus-5", "https://proxy.example", MESSAGES_API),
        (CHAT, "claude-opus-5", "https://proxy.example", CHAT_API),
        (MESSAGES, "claude-opus-5", "https://api.anthropic.com/v1/", CHAT_API),
        ({**MESSAGES, "tools": TOOLS}, "claude-opus-5", None, CHAT_API),
        ({**MESSAGES, "tools": []}, "claude-opus-5", None, MESSAGES_API),
        ({"messages": [SYSTEM, USER]}, "claude-opus-5", None, CHAT_API),
        ({"messages": TOOL_TURNS}, "claude-opus-5", None, CHAT_API),
        (CONVERSE, "us.anthropic.claude-opus-5", None, "bedrock-converse"),
        ({**CONVERSE, "inferenceConfig": {}}, "claude-opus-5", None, "bedrock-converse"),
        (MESSAGES, "us.anthropic.claude-opus-5", None, MESSAGES_API),
        (MESSAGES, "openai.gpt-6-sol", None, CHAT_API),
        (MESSAGES, "deepseek-flash", None, CHAT_API),
        ({**MESSAGES, "system": "Be brief."}, "deepseek-flash", None, MESSAGES_API),
        ({**MESSAGES, "tools": ANTHROPIC_TOOLS}, "deepseek-flash", None, MESSAGES_API),
        ({"messages": [USER, TOOL_RESULT]}, "deepseek-flash", None, MESSAGES_API),
        (MESSAGES, "deepseek-flash", "https://api.deepseek.com/anthropic", MESSAGES_API),
        (MESSAGES, "claude-opus-5", "https://openrouter.ai/api/v1/messages", MESSAGES_API),
        (MESSAGES, "glm-5.3", "https://api.z.ai/api/anthropic", MESSAGES_API),
        ({"messages": [ChatCompletionMessage(role="assistant")]}, "glm-5.3", None, CHAT_API),
        (CHAT, "qwen3:8b", None, "ollama"),
        ({"prompt": "Hi"}, "qwen3:8b", None, "ollama"),
        (MESSAGES, "qwen3:8b", None, CHAT_API),
        (CHAT, "qwen3:8b", "http://localhost:11434/v1", CHAT_API),
    ],
)
def test_the_api_is_read_from_the_body(body, model, provider, api):
    assert explain_request(body, model, "low", provider=provider).api == api


def test_an_author_prefix_gets_the_gateways_shape_and_a_note():
    result = explain_request(CHAT, "openai/gpt-5.5", "low")
    assert result.body["reasoning"] == {"effort": "low"}
    assert result.notes == (
        "an author/model id gets the gateways' shape; provider= settles the host",
    )
    assert explain_request(CHAT, "openai/gpt-5.5", "low", provider="vercel").notes == ()


def test_an_open_api_that_the_table_lacks_on_a_host_gets_its_plain_shape():
    result = explain_request(RESPONSES, "gpt-oss-120b", "high", provider="groq")
    assert result.body == {**RESPONSES, "reasoning": {"effort": "high"}}
    assert "no facts for openai-responses on groq" in result.notes[0]


def test_an_unknown_model_gets_the_tier_on_a_gateway_alone():
    body = {**CHAT, "reasoning_effort": "low"}
    assert added(body, "acme/x1", "max", provider="openrouter") == {"reasoning": {"effort": "max"}}
    for provider in (None, "openai", "ollama", "https://llm.example/v1"):
        result = explain_request(CHAT, "acme-x1", "max", provider=provider)
        assert (result.body, result.tier, result.changes) == (CHAT, None, ())
        assert "no effort is sent; describe it with register_model('acme-x1'" in str(result)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"model": None}, "model must be a string, not None"),
        ({"model": ["gpt-5"]}, "model must be a string"),
        ({"model": " "}, "model is empty"),
        ({"model": "a" * 2049}, "model is 2,049 characters long; the limit is 2,048"),
        ({"provider": "opnai"}, "unknown provider 'opnai'; use a base URL or one of openai, "),
        ({"provider": 5}, "provider must be a name, a base URL or an SDK's client, not int"),
        ({"provider": "https://[key"}, "^provider is not a valid URL; use a base URL or one of"),
        ({"provider": "h" * 8193}, "the limit is 8,192"),
        ({"api": "chat"}, "api: 'chat' is not one of openai-chat, openai-responses"),
        ({"api": ["chat"]}, "api: .* is not one of"),
        (
            {"provider": "groq", "api": "gemini"},
            "groq does not serve gemini, .*; pass api= as one of",
        ),
        ({"registry": {}}, "registry must be a Registry"),
    ],
)
def test_bad_arguments(arguments, message):
    arguments = {"model": "gpt-5.5", **arguments}
    with pytest.raises(EffortError, match=message):
        capabilities_for(**arguments)
    with pytest.raises(EffortError, match=message):
        explain_request(CHAT, tier="low", **arguments)


def test_a_body_for_another_host_is_refused():
    with pytest.raises(EffortError, match="does not serve gemini, which this request is for"):
        explain_request(GEMINI, "gpt-5.5", "low", provider="openai")


def test_a_hosts_refusals_and_a_models_add_up():
    caps = capabilities_for("grok-4.7", provider="groq")
    assert {"logprobs", "stop"} <= set(caps.refuses["always"])


def test_a_plain_shape_keeps_its_options_and_a_gateway_says_what_it_sent():
    body = {**RESPONSES, "reasoning": {"summary": "auto"}}
    out = added(body, "gpt-oss-20b", "low", provider="groq")
    assert out == {"reasoning": {"summary": "auto", "effort": "low"}}
    assert "the tier is sent as it is" in str(explain_request(CHAT, "a", "low", provider="vercel"))


def test_converse_keys_do_not_follow_the_callers_style():
    body = {**CONVERSE, "additionalModelRequestFields": {"top_k": 1}}
    fields = added(body, "us.amazon.nova-2-lite-v1:0", False)["additionalModelRequestFields"]
    assert fields == {"top_k": 1, "reasoningConfig": {"type": "disabled"}}


def test_claude_on_a_relay_that_may_serve_either_api_names_what_settles_it():
    where = {"provider": "https://llm.example"}
    assert "pass api=" in explain_request(MESSAGES, "claude-opus-5", "low", **where).notes[0]
    assert explain_request({**MESSAGES, "system": ""}, "claude-opus-5", "low", **where).notes == ()
    assert explain_request(MESSAGES, "gpt-5.5", "low", **where).notes == ()


def test_an_azure_deployment_that_holds_a_known_id_gets_its_row_as_a_guess():
    result = explain_request({**CHAT, "temperature": 0}, "eu-o3-mini", "max", provider="azure")
    assert (result.body, result.guess) == ({**CHAT, "reasoning_effort": "high"}, True)
    assert "its name holds a known id" in result.notes[0]
    assert not capabilities_for("eu-o3-mini", provider="openai").known
    assert not capabilities_for("my-deployment-", provider="azure").known


def test_off_for_an_unknown_model_is_nothing_that_a_route_may_refuse():
    assert added(CHAT, "acme/x1", False, provider="openrouter") == {"reasoning": {"effort": "low"}}
    assert added(CHAT, "acme:7b", False, provider="ollama") == {"think": False}
    assert added(CHAT, "acme:7b", "high", provider="ollama") == {}
