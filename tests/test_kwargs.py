"""The official SDKs, sending to a loopback server. The tests assert on the bytes that arrive."""

import io
import json
import subprocess
import sys
import typing
import warnings
from types import MappingProxyType, SimpleNamespace

import anthropic
import boto3
import cohere
import ollama
import openai
import pydantic
import pytest
import sdks
from botocore.validate import ParamValidator
from google import genai
from google.genai import types
from support import BODIES, CALL, GEMINI, MESSAGES, TIERS, TOOLS, USER, send

import llm_effort
from llm_effort import EffortError, EffortWarning, Registry, capabilities_for, translate_kwargs
from llm_effort._registry.builtin import builtin_rows

pytestmark = pytest.mark.filterwarnings("ignore::llm_effort.EffortWarning")


@pytest.fixture
def via_openai(server):
    with openai.OpenAI(api_key="dummy", base_url=server.url) as client:

        def call(model, tier, provider=None, **kwargs):
            create = (
                client.responses.create if "input" in kwargs else client.chat.completions.create
            )
            create(**translate_kwargs({"model": "m", **kwargs}, model, tier, provider=provider))
            return server.last(without="model")

        yield call


@pytest.fixture
def via_anthropic(server):
    with anthropic.Anthropic(api_key="dummy", base_url=server.url) as client:

        def call(model, tier, provider=None, **kwargs):
            kwargs = {"model": "m", "max_tokens": 8000, "messages": [USER], **kwargs}
            client.messages.create(**translate_kwargs(kwargs, model, tier, provider=provider))
            return server.last(without="model")

        yield call


@pytest.fixture
def via_genai(server):
    with genai.Client(api_key="dummy", http_options={"base_url": server.url}) as client:

        def call(model, tier, **kwargs):
            kwargs = {"model": model, "contents": "Hi", **kwargs}
            client.models.generate_content(**translate_kwargs(kwargs, model, tier))
            return server.last()

        yield call


@pytest.mark.parametrize(
    ("model", "provider", "fields"),
    [
        ("gpt-5.5", None, {"reasoning_effort": "high"}),
        (
            "deepseek-flash",
            "https://api.deepseek.com",
            {"reasoning_effort": "high", "thinking": {"type": "enabled"}},
        ),
        ("qwen3.7-max", None, {"enable_thinking": True, "temperature": 0}),
        ("openai/gpt-5.5", "https://openrouter.ai/api/v1/", {"reasoning": {"effort": "high"}}),
        (
            "claude-haiku-4-5",
            "https://api.anthropic.com/v1/",
            {"thinking": {"type": "enabled", "budget_tokens": 16384}},
        ),
        (
            "Qwen3-8B",
            "vllm",
            {"chat_template_kwargs": {"enable_thinking": True, "thinking": True}, "temperature": 0},
        ),
    ],
)
def test_openai_chat_on_any_host(via_openai, model, provider, fields):
    stale = {"thinking": {"type": "disabled"}, "mine": 1}
    wire = via_openai(model, "high", provider, messages=[USER], temperature=0, extra_body=stale)
    assert wire == {"messages": [USER], "mine": 1, **fields}


def test_openai_responses_keeps_siblings_on_both_sides_of_extra_body(via_openai):
    wire = via_openai(
        *("gpt-6-sol", "max"),
        input="Hi",
        reasoning={"summary": "auto", "mode": openai.omit},
        extra_body={"reasoning": {"effort": "low", "context": "auto"}, "top_p": 1},
    )
    assert wire == {
        "input": "Hi",
        "reasoning": {"summary": "auto", "context": "auto", "effort": "max"},
    }
    typed = openai.types.Reasoning(effort="low", summary="auto")
    assert via_openai("o3", "max", input="Hi", reasoning=typed)["reasoning"] == {
        "effort": "high",
        "summary": "auto",
    }


def test_sentinels_mean_what_they_mean_to_the_sdk(via_openai):
    wire = via_openai(
        *("gpt-5.5", "high"),
        messages=[USER],
        tools=openai.omit,
        max_tokens=openai.NOT_GIVEN,
        seed=1,
        user="me",
        extra_body={"seed": openai.omit, "user": openai.NOT_GIVEN, "mine": None},
    )
    assert wire == {"messages": [USER], "reasoning_effort": "high", "user": "me", "mine": None}
    for nothing in (None, openai.omit, {}):
        assert via_openai("gpt-4o", False, messages=[USER], extra_body=nothing) == {
            "messages": [USER]
        }


def test_googles_compatible_endpoint_is_checked_at_both_depths(via_openai):
    config = {"google": {"thinking_config": {"thinking_level": "low", "include_thoughts": True}}}
    wire = via_openai("gemini-4-neon", "high", messages=[USER], extra_body={"extra_body": config})
    assert wire["extra_body"] == {"google": {"thinking_config": {"include_thoughts": True}}}
    assert wire["reasoning_effort"] == "high"


def test_openais_message_objects_and_generators(via_openai):
    message = openai.types.chat.ChatCompletionMessage.construct
    thought = message(role="assistant", content="51", reasoning_content="why")
    called = message(role="assistant", content=None, tool_calls=[CALL])
    wire = via_openai("gpt-oss-120b", "low", "groq", messages=iter([USER, thought, USER]))
    assert wire["messages"] == [USER, {"role": "assistant", "content": "51"}, USER]
    wire = via_openai("deepseek-flash", "low", messages=(thought, called, USER), tools=iter(TOOLS))
    assert wire["tools"] == TOOLS
    assert wire["messages"][:2] == [
        {"role": "assistant", "content": "51", "reasoning_content": "why"},
        {"role": "assistant", "content": None, "tool_calls": [CALL], "reasoning_content": ""},
    ]
    assert thought.reasoning_content == "why"


def test_anthropic(via_anthropic):
    schema = {"type": "json_schema", "schema": {}}
    signed = anthropic.types.ThinkingBlock(type="thinking", thinking="why", signature="sig")
    unsigned = anthropic.types.ThinkingBlock(type="thinking", thinking="why", signature="")
    wire = via_anthropic(
        *("claude-opus-5", "max"),
        messages=[USER, {"role": "assistant", "content": [unsigned, signed]}, USER],
        temperature=anthropic.omit,
        output_config={"format": schema},
        extra_body={"output_config": {"effort": "low"}, "top_k": 5},
    )
    assert wire == {
        "max_tokens": 8000,
        "messages": [
            USER,
            {"role": "assistant", "content": [signed.model_dump(exclude_unset=True)]},
            USER,
        ],
        "thinking": {"type": "adaptive"},
        "output_config": {"format": schema, "effort": "max"},
    }


def test_a_required_keyword_stays_one_when_extra_body_overrides_it(via_anthropic):
    wire = via_anthropic("claude-haiku-4-5", "max", extra_body={"max_tokens": 2000})
    assert (wire["max_tokens"], wire["thinking"]["budget_tokens"]) == (2000, 1500)


def test_sampling_through_an_sdk_that_has_no_keywords_for_it(via_anthropic):
    assert "temperature" not in via_anthropic("claude-haiku-4-5", False, temperature=0)
    wire = via_anthropic(
        "deepseek-flash", False, "https://api.deepseek.com/anthropic", temperature=0
    )
    assert (wire["temperature"], wire["thinking"]) == (0, {"type": "disabled"})


@pytest.mark.parametrize(
    "config",
    [
        {"temperature": 0, "thinking_config": {"thinking_budget": 9, "include_thoughts": True}},
        {"temperature": 0, "thinkingConfig": {"thinkingBudget": 9, "includeThoughts": True}},
        {
            "temperature": 0,
            "thinking_config": types.ThinkingConfig(thinking_budget=9, include_thoughts=True),
        },
        types.GenerateContentConfig(
            temperature=0, thinking_config={"thinking_budget": 9, "include_thoughts": True}
        ),
    ],
)
def test_genai_configs(via_genai, config):
    before = repr(config)
    assert via_genai("gemini-4-neon", "max", config=config)["generationConfig"] == {
        "temperature": 0,
        "thinkingConfig": {"include_thoughts": True, "thinking_level": "XHIGH"},
    }
    out = translate_kwargs({"contents": "Hi", "config": config}, "gemini-4-neon", "low")
    assert type(out["config"]) is type(config)
    assert repr(config) == before


def test_genai_caps_extra_body_and_history(via_genai):
    def thinking(*args, **kwargs):
        return via_genai(*args, **kwargs).get("generationConfig", {}).get("thinkingConfig")

    capped = types.GenerateContentConfig(max_output_tokens=4000)
    assert thinking("gemini-2.5-pro", "max", config=capped) == {"thinking_budget": 3000}
    assert thinking("gemini-2.5-pro", False) == {"thinking_budget": 128}
    assert thinking("gemini-2.0-flash", "max") is None
    typed = types.GenerateContentConfig(thinking_config={"thinking_level": "medium"})
    assert thinking("gemini-2.5-pro", None, config=typed) == {"thinking_budget": 8192}
    assert thinking("gemini-2.0-flash", None, config=typed) is None
    extra = {"extra_body": {"generationConfig": {"thinkingConfig": {"thinkingBudget": 9}}}}
    assert thinking("gemini-4-neon", "low", config={"http_options": extra}) == {
        "thinking_level": "LOW"
    }
    call = types.Content(role="model", parts=[types.Part.from_function_call(name="calc", args={})])
    wire = via_genai("gemini-4-neon", "low", contents=["Hi", call, "Go on"])
    assert wire["contents"][1]["parts"][0]["thoughtSignature"] == "skip_thought_signature_validator"


def test_boto3_converse(server):
    client = boto3.client(
        "bedrock-runtime",
        region_name="us-east-1",
        endpoint_url=server.url,
        aws_access_key_id="dummy",
        aws_secret_access_key="dummy",
    )
    model = "us.anthropic.claude-haiku-4-5-20251001-v1:0"
    config = {"maxTokens": 4000, "temperature": 0}
    kwargs = {
        "modelId": model,
        **BODIES["bedrock-converse"],
        "inferenceConfig": config,
        "thinking": {},
    }
    client.converse(**translate_kwargs(kwargs, model, "high"))
    client.close()
    assert server.last(without="messages") == {
        "inferenceConfig": {"maxTokens": 4000},
        "additionalModelRequestFields": {"thinking": {"type": "enabled", "budget_tokens": 3000}},
    }
    shape = client.meta.service_model.operation_model("Converse").input_shape
    for body in wire_bodies("bedrock", "bedrock-converse", "anthropic", "openai", "bedrock"):
        assert ParamValidator().validate({"modelId": "m", **body}, shape).generate_report() == ""


@pytest.mark.parametrize(
    ("model", "tier", "think"),
    [("gpt-oss:20b", "max", "high"), ("qwen3:8b", False, False), ("llama3.1:8b", "low", None)],
)
def test_ollama(server, model, tier, think):
    kwargs = {
        "model": model,
        "messages": [ollama.Message(**USER)],
        "options": ollama.Options(temperature=0),
        "reasoning_effort": "low",
    }
    with ollama.Client(host=server.url) as client:
        client.chat(**translate_kwargs(kwargs, model, tier))
    assert (server.last().get("think"), server.last()["options"]) == (think, {"temperature": 0})


def wire_bodies(provider, api, *makers):
    """Each distinct body that these makers' models get on an endpoint."""
    bodies = {}
    for row in builtin_rows():
        hopeless = "always" in capabilities_for(row.sample, provider=provider, api=api).never
        if capabilities_for(row.sample).provider in (makers or [provider]) and not hopeless:
            for tier in (*TIERS, False):
                body = send(BODIES[api], row.sample, tier, provider=provider, api=api)
                bodies[json.dumps(body)] = body
    assert len(bodies) > 3
    return bodies.values()


@pytest.mark.parametrize(
    ("provider", "api", "request_type"),
    [
        (
            "openai",
            "openai-chat",
            openai.types.chat.completion_create_params.CompletionCreateParamsBase,
        ),
        (
            "openai",
            "openai-responses",
            openai.types.responses.response_create_params.ResponseCreateParamsBase,
        ),
        (
            "anthropic",
            "anthropic-messages",
            anthropic.types.message_create_params.MessageCreateParamsBase,
        ),
    ],
)
def test_wire_bodies_fit_the_vendors_request_types(provider, api, request_type):
    hints = typing.get_type_hints(request_type)
    for body in wire_bodies(provider, api):
        for key in body.keys() - BODIES[api].keys():
            adapter = pydantic.TypeAdapter(hints[key])
            assert adapter.validate_python(body[key], strict=True) == body[key]


def test_wire_bodies_fit_googles_and_ollamas_types():
    for body in wire_bodies("google", "gemini"):
        config = types.GenerationConfig.model_validate(body.get("generationConfig", {}))
        dumped = config.model_dump(mode="json", by_alias=True, exclude_none=True)
        assert {**GEMINI, "generationConfig": dumped} == {"generationConfig": {}, **body}
    for body in wire_bodies("ollama", "ollama", "dashscope", "compatible", "deepseek"):
        request = ollama._types.ChatRequest(model="m", **body)
        assert request.model_dump(exclude_none=True) == {"model": "m", **body}


def test_kwargs_warn_raise_and_take_any_mapping():
    with pytest.warns(EffortWarning, match="max → high"):
        out = translate_kwargs(MappingProxyType({"input": "Hi"}), "o3", "max")
    assert out == {"input": "Hi", "reasoning": {"effort": "high"}}
    assert translate_kwargs({"contents": "Hi"}, "gemini-2.0-flash", False) == {"contents": "Hi"}
    with pytest.raises(EffortError, match="max → high"):
        translate_kwargs({}, "o3", "max", strict=True)
    with pytest.raises(EffortError, match="kwargs must be a mapping"):
        translate_kwargs([], "o3", "low")
    with pytest.raises(EffortError, match="extra_body must be a mapping"):
        translate_kwargs({**MESSAGES, "extra_body": "x"}, "o3", "low")


def test_the_library_imports_no_sdk():
    code = "import llm_effort.command, llm_effort.http, sys; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    unwanted = {
        "openai",
        "anthropic",
        "boto3",
        "pydantic",
        "httpx",
        "httpx2",
        "hypothesis",
        "socket",
    }
    assert not unwanted & {*loaded}


@pytest.mark.parametrize("kind", [str, str.encode, lambda text: io.BytesIO(text.encode())])
def test_invoke_models_body_is_translated_where_it_stands(kind, server):
    sdk = sdks.SDKS["invoke"]
    client, kwargs = (
        sdk.client(server.url),
        {"modelId": sdks.ON_BEDROCK, "body": kind(sdks.INVOKED)},
    )
    out = translate_kwargs(kwargs, sdks.ON_BEDROCK, "high", provider=client)
    assert type(out["body"]) is (str if kind is str else bytes)
    client.invoke_model(**out)["body"].close()
    assert server.last() == json.loads(sdks.INVOKED) | sdks.CLAUDE
    assert translate_kwargs(out, sdks.ON_BEDROCK, None) == out


def test_invoke_model_with_a_body_that_cannot_take_an_effort():
    kwargs = {"modelId": "m", "body": '{"schemaVersion": "messages-v1", "messages": []}'}
    with pytest.warns(match="can only be set on Converse"):
        assert translate_kwargs(kwargs, "amazon.nova-2-lite-v1:0", "low") == kwargs
    with pytest.raises(ValueError, match="the body cannot be read as JSON"):
        translate_kwargs({**kwargs, "body": "{"}, "o3", "low")


def test_every_public_name_is_listed_and_no_other_is_made_up():
    assert {*llm_effort.__all__} <= {*dir(llm_effort)}
    assert not hasattr(llm_effort, "translate")


def test_mistrals_client_has_no_extra_body(server):
    client = sdks.SDKS["mistral"].client(server.url)
    kwargs = {"model": "mistral-small-latest", "messages": [USER], "top_k": 3}
    client.chat.complete(**translate_kwargs(kwargs, kwargs["model"], "high", provider=client))
    assert (server.last()["reasoning_effort"], server.last()["top_k"]) == ("high", 3)


def test_nested_sentinels_are_left_out_before_the_effort_is_read():
    config = {"effort": anthropic.omit, "format": {}}
    for kwargs in ({"output_config": config}, {"extra_body": {"output_config": config}}):
        out = translate_kwargs({**kwargs, "seed": openai.omit}, "claude-opus-5", None)
        assert out.get("extra_body", out) == {"output_config": {"format": {}}}
    assert translate_kwargs({"extra_body": {"seed": openai.omit}}, "o3", None) == {}


def test_only_lists_of_turns_and_tools_are_consumed():
    stream, content = iter("ab"), types.Content(parts=[])
    out = translate_kwargs({"contents": content, "other": stream}, "gemini-2.0-flash", False)
    assert out["contents"] is content
    assert out["other"] is stream


def client_at(kind, url):
    return kind(api_key="dummy", base_url=url)


ADAPTIVE = {"thinking": {"type": "adaptive"}, "output_config": {"effort": "low"}}


# fmt: off
@pytest.mark.parametrize(
    ("make", "model", "fields"),
    [
        (lambda: anthropic.AnthropicVertex(region="us-east5", project_id="p", access_token="dummy"), "claude-opus-5", ADAPTIVE),
        (lambda: client_at(anthropic.Anthropic, "https://api.z.ai/api/anthropic"), "glm-5.3", {**ADAPTIVE, "thinking": {"type": "enabled"}}),
        (lambda: client_at(anthropic.AsyncAnthropic, "https://openrouter.ai/api"), "anthropic/claude-opus-5", ADAPTIVE),
        (lambda: client_at(openai.OpenAI, "https://llm.example"), "claude-opus-5", {"reasoning_effort": "low"}),
        (lambda: SimpleNamespace(base_url="https://api.groq.com"), "gpt-oss-20b", {"reasoning_effort": "low"}),
    ],
)
def test_a_client_tells_the_host_and_the_api(make, model, fields):
    assert translate_kwargs(MESSAGES, model, "low", provider=make(), strict=True) == MESSAGES | fields
# fmt: on


@pytest.mark.parametrize("slash", ["", "/"])
def test_a_gateways_base_url_tells_the_sdk_as_either_prints_it(slash):
    model, url = "anthropic/claude-opus-5", "https://openrouter.ai/api"
    out = translate_kwargs(MESSAGES, model, "low", provider=url + slash, strict=True)
    assert out == MESSAGES | ADAPTIVE
    out = translate_kwargs(MESSAGES, model, "low", provider=f"{url}/v1{slash}", strict=True)
    assert out == {**MESSAGES, "extra_body": {"reasoning": {"effort": "low"}}}


@pytest.mark.parametrize("model", ["claude-opus-5", "gpt-5.5", "glm-5.3"])
def test_where_the_sdk_is_unclear_the_result_splats_into_either(server, model):
    kwargs = {"model": model, "max_tokens": 2000, "messages": [USER], "extra_body": {"top_k": 1}}
    kwargs = translate_kwargs(kwargs, model, "low", provider=server.url)
    with (
        client_at(openai.OpenAI, server.url) as one,
        client_at(anthropic.Anthropic, server.url) as other,
    ):
        one.chat.completions.create(**kwargs)
        other.messages.create(**kwargs)
    first, second = map(json.loads, server.received)
    assert first == second
    assert '"low"' in json.dumps(first)


def test_a_streaming_method_counts_as_streaming():
    kwargs = {"messages": [USER]}
    assert translate_kwargs(kwargs, "qwen3-32b", "low")["extra_body"] == {"enable_thinking": False}
    streamed = translate_kwargs(kwargs, "qwen3-32b", "low", stream=True)
    assert streamed == {**kwargs, "extra_body": {"enable_thinking": True}}


def test_the_interleaving_header_lets_a_budget_pass_the_cap():
    kwargs = {
        **MESSAGES,
        "max_tokens": 2000,
        "thinking": {"type": "enabled", "budget_tokens": 9000},
    }
    kwargs["extra_headers"] = {"anthropic-beta": "interleaved-thinking-2025-05-14"}
    assert translate_kwargs(kwargs, "claude-sonnet-4-5", None) == kwargs


def test_extra_body_never_takes_the_place_of_an_sdk_option(via_openai):
    sent = via_openai("o3", "low", messages=[USER], timeout=30, extra_body={"timeout": 5})
    assert sent["timeout"] == 5


def test_genai_chats(server):
    with genai.Client(api_key="dummy", http_options={"base_url": server.url}) as client:
        model = "gemini-3.8-flash"
        chat = client.chats.create(
            **translate_kwargs({"model": model}, model, "low", provider=client)
        )
        chat.send_message("Hi")
        chat.send_message(**translate_kwargs({"message": "Hi"}, model, "high", provider=client))
    configs = [json.loads(body)["generationConfig"]["thinkingConfig"] for body in server.received]
    assert [[*config.values()] for config in configs] == [["LOW"], ["HIGH"]]


def test_cohere(server):
    server.reply = {"id": "1", "finish_reason": "COMPLETE", "message": {"role": "assistant"}}
    with cohere.ClientV2(api_key="dummy", base_url=server.url) as client:
        kwargs = {"model": "command-a-reasoning-08-2025", "messages": [USER]}
        client.chat(**translate_kwargs(kwargs, kwargs["model"], False, provider=client))
    assert server.last()["thinking"] == {"type": "disabled"}


@pytest.mark.parametrize("model", ["claude-opus-5", "acme"])
def test_where_the_sdk_is_unclear_what_either_lacks_goes_into_extra_body(model):
    registry = Registry.builtin().with_model(
        model, tiers=["low"], refuses={"always": [], "thinking": [], "versioned": []}
    )
    kwargs = {**MESSAGES, "temperature": 0.5, "top_k": 5}
    with warnings.catch_warnings(action="ignore"):
        out = translate_kwargs(
            kwargs, model, "low", provider="https://llm.example", registry=registry
        )
    assert [*out] == [*MESSAGES, "extra_body"]
    assert (out["extra_body"]["temperature"], out["extra_body"]["top_k"]) == (0.5, 5)


def test_a_url_that_ends_in_v1_is_the_openai_packages():
    out = translate_kwargs(MESSAGES, "claude-opus-5", "low", provider="https://llm.example/v1")
    assert out == {**MESSAGES, "extra_body": {"reasoning_effort": "low"}}


def test_what_came_in_extra_body_goes_back_there():
    kwargs = {"messages": [USER], "extra_body": {"seed": 1, "tools": iter([])}}
    out = translate_kwargs(kwargs, "o3", "low")
    assert out == {
        "messages": [USER],
        "reasoning_effort": "low",
        "extra_body": {"seed": 1, "tools": []},
    }
