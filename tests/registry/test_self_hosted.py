"""Servers that teams run themselves, and hosts that resell other makers' models."""

import pytest
from support import (
    BODIES,
    CHAT,
    MESSAGES,
    RESPONSES,
    USER,
    added,
    flat,
    level,
    nested,
    send,
    update,
)

from llm_effort import Registry, capabilities_for, effort_turns, explain_request, recover

APIS = ["openai-chat", "openai-responses", "anthropic-messages"]
ULTRA, SUPER = "nvidia/nemotron-3-ultra-550b-a55b", "nvidia/nemotron-3-super-120b-a12b"
DEPTHS = {"low": 1, "medium": 2, "high": 3, "xhigh": 4, "max": 5}
DEEP = Registry.builtin().with_provider(
    "deep",
    format={"tiers": {tier: {"depth": n} for tier, n in DEPTHS.items()}, "off": {"depth": 0}},
)


def variables(**fields):
    return {"chat_template_kwargs": fields}


def switches(on):
    return variables(enable_thinking=on, thinking=on)


@pytest.mark.parametrize(
    "model", ["google/gemma-4-31B-it", "deepseek-ai/DeepSeek-V3.2", "my-fine-tune"]
)
@pytest.mark.parametrize(
    ("provider", "api"),
    [
        (p, api)
        for p in ("vllm", "sglang", "llama.cpp")
        for api in APIS
        if (p, api) != ("sglang", APIS[2])
    ],
)
def test_both_switches_go_wherever_the_server_reads_them(provider, api, model):
    sent = [added(BODIES[api], model, tier, provider=provider, api=api) for tier in ("low", False)]
    assert sent == [switches(True), switches(False)]


@pytest.mark.parametrize(
    ("model", "tier", "fields"),
    [
        ("upstage/Solar-Open-100B", "high", level("high")),
        ("openai/gpt-oss-120b", False, level("low")),
        ("muse-spark-1.3", False, level("minimal")),
        ("tencent/Hy3", False, {"thinking": {"type": "disabled"}}),
    ],
)
def test_sglangs_messages_gets_no_adaptive_where_the_level_is_enough(model, tier, fields):
    assert added(BODIES[APIS[2]], model, tier, provider="sglang", api=APIS[2]) == fields


@pytest.mark.parametrize("cap", [1000, 9000])
@pytest.mark.parametrize("model", ["gpt-5.5", "gemini-3.8-flash", "claude-opus-5-6"])
def test_a_budget_left_from_another_model_costs_no_level_at_litellms_proxy(model, cap):
    body = CHAT | {"max_completion_tokens": cap}
    left = {"thinking": {"type": "enabled", "budget_tokens": 2000}}
    assert send(body | left, model, "high", provider="litellm", api=APIS[0]) == body | flat("high")


@pytest.mark.parametrize(
    ("model", "at_low"),
    [
        ("gpt-5.5", {"thinking": {"type": "adaptive"}, **level("low")}),
        ("glm-4.6", {"thinking": {"type": "adaptive"}}),
        ("gemini-2.5-pro", {"thinkingConfig": {"thinkingBudget": 2048}}),
        ("grok-4.20", {"thinking": {"type": "enabled", "budget_tokens": 2048}}),
    ],
)
def test_a_claude_clients_budget_passes_litellms_proxy_until_a_tier_replaces_it(model, at_low):
    body = BODIES[APIS[2]] | {"thinking": {"type": "enabled", "budget_tokens": 3000}}
    where = {"provider": "litellm", "api": APIS[2]}
    assert send(body, model, None, **where) == body
    assert send(body, model, "low", **where) == BODIES[APIS[2]] | at_low


def test_a_budget_that_claude_refuses_is_mended_at_litellms_proxy_too():
    body = BODIES[APIS[2]] | {"thinking": {"type": "enabled", "budget_tokens": 2000}}
    mended = {"thinking": {"type": "adaptive"}, **level("low")}
    assert added(body, "claude-opus-4-7", None, provider="litellm", api=APIS[2]) == mended


def test_another_hosts_budget_costs_no_level_on_a_relays_messages():
    body, where = CHAT | {"max_tokens": 1000}, {"provider": "cloudflare-ai-gateway", "api": APIS[2]}
    out = send(body | {"thinking_budget": -1}, "claude-sonnet-4-6", "high", **where)
    assert out == body | {"thinking": {"type": "adaptive"}, **level("high")}


def test_sglangs_messages_has_no_variables_and_no_xhigh():
    where = {"provider": "sglang", "api": "anthropic-messages"}
    assert added(MESSAGES, "Qwen3.8-27B", "max", **where) == {
        "thinking": {"type": "adaptive"},
        **level("medium"),
    }
    assert added(MESSAGES, "my-fine-tune", "high", **where) == {}


@pytest.mark.parametrize(
    ("model", "tier", "fields"),
    [
        (SUPER, "medium", variables(enable_thinking=True, low_effort=True)),
        (SUPER, "minimal", variables(enable_thinking=True, low_effort=True)),
        (SUPER, "max", variables(enable_thinking=True)),
        (ULTRA, "medium", variables(enable_thinking=True, medium_effort=True)),
        (ULTRA, False, variables(enable_thinking=False)),
        ("zai-org/GLM-5.2", "low", switches(True) | flat("high")),
    ],
)
def test_a_templates_own_depths(model, tier, fields):
    assert added(CHAT | variables(low_effort=True), model, tier, provider="vllm") == fields


def test_a_mark_is_read_as_its_tier():
    low, full = (CHAT | variables(low_effort=value) for value in (True, False))
    assert send(low, SUPER, None, provider="vllm", ceiling="low") == low
    assert send(full, SUPER, None, provider="vllm") == full
    assert send(full, SUPER, None, provider="vllm", ceiling="low") == CHAT | variables(
        enable_thinking=True, low_effort=True
    )
    assert send(low, "o3", None) == CHAT | flat("low")
    assert send(full, "acme", "low", provider="https://llm.example/v1/") == low


def test_a_host_whose_depth_is_1_to_5():
    where = {"provider": "deep", "registry": DEEP}
    assert [send({}, "acme", tier, **where)["depth"] for tier in (False, *DEPTHS)] == [
        0,
        1,
        2,
        3,
        4,
        5,
    ]
    assert send({"depth": 5}, "acme", None, **where) == {"depth": 5}
    assert send({"depth": 5}, "acme", None, ceiling="xhigh", **where) == {"depth": 4}
    assert send({"depth": 9}, "acme", None, ceiling="low", **where) == {"depth": 1}
    assert send({"depth": 0}, "acme", None, ceiling="low", **where) == {"depth": 0}
    assert send({"depth": 2}, "o3", None, registry=DEEP) == flat("medium")


@pytest.mark.parametrize(
    ("model", "api", "tier", "fields"),
    [
        (
            "anthropic/claude-haiku-4-5",
            APIS[0],
            "high",
            {"thinking": {"type": "enabled", "budget_tokens": 16384}},
        ),
        ("anthropic/claude-sonnet-4-6", APIS[0], "high", flat("high")),
        ("gemini/gemini-2.5-pro", APIS[2], "high", {"thinkingConfig": {"thinkingBudget": 24576}}),
        ("dashscope/qwen3.7-max", APIS[0], False, {"enable_thinking": False}),
        ("hosted_vllm/Qwen/Qwen3-32B", APIS[0], False, switches(False)),
        ("an-alias", APIS[2], "high", {"thinking": {"type": "adaptive"}, **level("high")}),
    ],
)
def test_what_litellms_proxy_is_sent(model, api, tier, fields):
    assert added(BODIES[api], model, tier, provider="litellm", api=api) == fields


@pytest.mark.parametrize(
    ("provider", "model", "tier", "fields"),
    [
        ("cloudflare", "openai/gpt-5.5", False, flat("none")),
        ("cloudflare", "@cf/google/gemma-4-26b-a4b-it", False, switches(False)),
        ("venice", "openai-gpt-54", "max", flat("high")),
        ("venice", "openai-gpt-55", "max", flat("xhigh")),
        ("venice", "zai-org-glm-5-2", "xhigh", flat("high")),
        ("nvidia", "minimaxai/minimax-m3", False, variables(thinking_mode="disabled")),
        (
            "baseten",
            "moonshotai/Kimi-K2.7-Code",
            "low",
            {"chat_template_args": {"enable_thinking": True}},
        ),
        (
            "baseten",
            "nvidia/Nemotron-120B-A12B",
            "low",
            {"chat_template_args": {"enable_thinking": True}},
        ),
        ("baseten", "deepseek-ai/DeepSeek-V4-Pro", "xhigh", flat("xhigh")),
        ("baseten", "deepseek-ai/DeepSeek-V4-Pro-0813", "medium", flat("high")),
        ("databricks", "databricks-gemini-helium", "max", flat("high")),
    ],
)
def test_a_reseller(provider, model, tier, fields):
    assert added(CHAT, model, tier, provider=provider, api="openai-chat") == fields


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("maas.qwencloudapi.com/v1", "dashscope"),
        ("api.eu.mistral.ai/v1", "mistral"),
        ("api.tokenfactory.us-central1.nebius.com/v1", "nebius"),
        ("bedrock-runtime.us-east-1.api.aws/", "bedrock"),
        ("bedrock-runtime.eusc-de-east-1.amazonaws.eu/", "bedrock"),
        ("us-central1-aiplatform.mtls.googleapis.com/", "vertex"),
        ("eastus.api.cognitive.microsoft.com/", "azure"),
        ("x.eastus.models.ai.azure.com/", "azure"),
        ("adb-1.databricks.azure.cn/", "databricks"),
        ("copilot-api.acme.ghe.com/", "copilot"),
    ],
)
def test_a_further_base_url(url, host):
    assert capabilities_for("acme", provider=f"https://{url}").provider == host


@pytest.mark.parametrize(
    ("provider", "model", "fields", "takes"),
    [
        ("azure", "claude-opus-5", {}, True),
        ("azure", "claude-fable-5-2", {}, True),
        ("azure", "claude-opus-5-6", {}, False),
        ("bedrock", "claude-mythos-5-2", {"anthropic_version": "bedrock-2023-05-31"}, True),
        ("bedrock", "claude-fable-5-2", {}, False),
        ("bedrock", "claude-fable-5-1", {}, True),
    ],
)
def test_effort_turns_on_the_clouds(provider, model, fields, takes):
    turns = effort_turns(
        MESSAGES | fields, model, "low", provider=provider, api="anthropic-messages"
    )
    assert bool(turns) is takes


def test_persistent_reasoning_inside_an_effort_turn():
    persistent = {"experimental": {"persistent": True}}
    alone, both = (
        update("low") | {"reasoning": persistent | more} for more in ({}, {"effort": "low"})
    )

    def sent(turn, model="gpt-6-sol", **options):
        return send({"input": [USER, turn, USER], **nested("low")}, model, None, **options)[
            "input"
        ][1]

    assert [sent(alone), sent(both)] == [alone, alone]
    assert sent(alone, ceiling="medium") == update("medium")
    assert sent(alone, "gpt-5.5") == USER


def test_a_live_id_is_no_guess_of_its_sibling():
    for model in ("gemini-3.9-flash-live", "gemini-5-live", "gpt-6-realtime"):
        assert explain_request({}, model, "high").body == {}


def test_an_effort_that_would_be_ignored_where_it_stands():
    assert send(
        RESPONSES | flat("high"), "acme", None, api="openai-responses", provider="openrouter"
    ) == RESPONSES | nested("high")
    assert send(
        RESPONSES | flat("high"), "o3", None, provider="https://llm.example/v1/"
    ) == RESPONSES | nested("high")
    wrapped = CHAT | {"extra_body": {"enable_thinking": False, "mine": 1}}
    assert send(wrapped, "Qwen3-32B", None, provider="vllm") == CHAT | switches(False) | {
        "extra_body": {"mine": 1}
    }
    assert send(wrapped, "acme", None, provider="litellm") == wrapped


@pytest.mark.parametrize(
    ("model", "provider", "api", "before", "after"),
    [
        ("gpt-5.5", "https://llm.example/v1/", APIS[0], flat("off"), flat("none")),
        ("acme", "https://llm.example/v1/", APIS[0], flat("off"), flat("off")),
        ("Qwen3-32B", "vllm", APIS[0], flat("disabled"), flat("none")),
        ("qwen3:8b", "ollama", "ollama", {"think": "off"}, {"think": False}),
        ("acme", "openai", APIS[1], flat("high"), nested("high")),
        ("acme", "openai", APIS[1], flat("none"), nested("none")),
        ("acme", "openai", APIS[0], {"extra_body": flat("max")}, flat("max")),
    ],
)
def test_an_effort_in_the_wrong_word_or_place(model, provider, api, before, after):
    assert (
        send(BODIES[api] | before, model, None, provider=provider, api=api) == BODIES[api] | after
    )


def test_deepseeks_steps_each_start_with_reasoning():
    said, call = {"role": "assistant", "content": "1"}, {"type": "function_call", "call_id": "c"}
    thought, result = {"type": "reasoning"}, {"type": "function_call_output", "call_id": "c"}
    filler = {
        "type": "reasoning",
        "summary": [],
        "content": [{"type": "reasoning_text", "text": "Step 7."}],
    }
    body = {"tools": [{}], "input": [USER, said, USER, said, thought, call, result, call, result]}
    mended = [USER, said, USER, thought, said, call, result, filler, call, result]
    assert send(body, "deepseek-flash", "high")["input"] == mended
    with_a_turn = body | {"input": [update("max"), *body["input"]]}
    assert send(with_a_turn, "deepseek-flash", "high")["input"] == mended


@pytest.mark.parametrize(
    ("fields", "error", "after"),
    [
        (flat("max"), "参数reasoning_effort无效\uff0c可选值为low、medium、high", flat("high")),
        (
            {"thinking_budget": 9000},
            "thinking_budget 参数必须在 1 到 4096 之间",
            {"thinking_budget": 4096},
        ),
        (flat("medium"), "Service overloaded, expected high. Try later", None),
        (flat("low") | {"Reasoning-Effort": 1}, "Unknown parameter: 'Reasoning-Effort'.", None),
        (flat("high"), "该模型不支持深度思考", {}),
        (flat("high") | {"top_k": 1}, "top_k参数不支持", flat("high")),
        ({"enable_thinking": False}, "当前模型无法关闭思考", {"enable_thinking": True}),
        (
            {"thinking": {"type": "disabled"}},
            "thinking.type must be one of: enabled",
            {"thinking": {"type": "enabled"}},
        ),
        (
            flat("low") | {"reasoning_format": "raw"},
            "reasoning_format must be one of parsed, hidden",
            flat("low"),
        ),
        (flat("low") | {"reasoning_format": "raw"}, "tool_choice must be one of auto, none", None),
        (flat("low") | {"reasoning_format": "raw"}, "reasoning_format must be one of raw", None),
    ],
)
def test_further_wordings(fields, error, after):
    recovery = recover(CHAT | fields, "acme", error, provider="https://llm.example/v1/")
    assert (recovery and recovery.body) == (after if after is None else CHAT | after)
