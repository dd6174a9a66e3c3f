"""The core mapping, and each host's form of on and off, as literals."""

import pytest
from support import BODIES, TIERS, added, at, send

FLAT, NESTED, EFFORT = "reasoning_effort", "reasoning.effort", "output_config.effort"
BUDGET = "thinking.budget_tokens"
LEVEL, TOKENS = (f"generationConfig.thinkingConfig.thinking{kind}" for kind in ("Level", "Budget"))
CHAT, RESPONSES, MESSAGES = "openai-chat", "openai-responses", "anthropic-messages"
ENABLED, ADAPTIVE = {"thinking.type": "enabled"}, {"thinking.type": "adaptive"}
ALL = "low medium high xhigh max"
CLAUDE_5 = "opus-5 sonnet-5 fable-5 mythos-5 fable-5-1 mythos-5-1 fable-5-2 mythos-5-2"
CLAUDE_5 += " opus-5-5 sonnet-5-5 haiku-5-5 opus-5-6 sonnet-5-6"


def claude(names):
    return " ".join(f"claude-{name}" for name in names.split())


CORE = [
    ("gpt-5.5", None, CHAT, FLAT, "low medium high xhigh xhigh", {}),
    ("gpt-5.5", None, RESPONSES, NESTED, "low medium high xhigh xhigh", {}),
    ("openai/gpt-5.5", "openrouter", CHAT, NESTED, "low medium high xhigh xhigh", {}),
    ("gpt-6-sol", None, RESPONSES, NESTED, ALL, {}),
    ("deepseek-v4-flash deepseek-reasoner", None, CHAT, FLAT, "high high high max max", ENABLED),
    ("deepseek-v4-pro deepseek-flash", None, CHAT, FLAT, "low high high max max", ENABLED),
    ("glm-5.2", None, CHAT, FLAT, ALL, ENABLED),
    ("glm-5.3", None, CHAT, FLAT, "low low high high max", ENABLED),
    (claude(f"opus-4-7 opus-4-8 {CLAUDE_5}"), None, MESSAGES, EFFORT, ALL, ADAPTIVE),
    (claude("opus-4-6 sonnet-4-6"), None, MESSAGES, EFFORT, "low medium high high max", ADAPTIVE),
    (claude("opus sonnet-latest"), None, MESSAGES, EFFORT, "low medium high high high", ADAPTIVE),
    (claude("opus-4-5"), None, MESSAGES, EFFORT, "low medium high high high", ENABLED),
    (claude("opus-4-5"), None, MESSAGES, BUDGET, "2048 8192 16384 16384 16384", ENABLED),
    (
        claude("3-7-sonnet sonnet-4 opus-4 opus-4-1 sonnet-4-5 haiku-4-5"),
        *(None, MESSAGES, BUDGET, "2048 8192 16384 24576 32768", ENABLED),
    ),
    ("gemini-3.1-pro-preview", None, "gemini", LEVEL, "LOW MEDIUM HIGH HIGH HIGH", {}),
    ("gemini-4-neon", None, "gemini", LEVEL, "LOW MEDIUM HIGH XHIGH XHIGH", {}),
    ("gemini-2.5-flash", None, "gemini", TOKENS, "2048 8192 24576 24576 24576", {}),
    ("gemini-2.5-pro", None, "gemini", TOKENS, "2048 8192 24576 24576 32768", {}),
    ("qwen-plus qwen3-max qwen3.7-max", None, CHAT, "enable_thinking", "True " * 5, {}),
    ("qwen3.8-max", None, CHAT, FLAT, "low medium medium xhigh xhigh", {"enable_thinking": True}),
]


@pytest.mark.parametrize(("models", "provider", "api", "field", "values", "beside"), CORE)
def test_core_mapping(models, provider, api, field, values, beside):
    for model in models.split():
        bodies = [send(BODIES[api], model, tier, provider=provider) for tier in TIERS]
        assert [str(at(body, field)) for body in bodies] == values.split()
        assert all(at(body, path) == value for body in bodies for path, value in beside.items())


def flat(word):
    return {"reasoning_effort": word}


def nested(word):
    return {"reasoning": {"effort": word}}


def thinking(kind, **more):
    return {"thinking": {"type": kind, **more}}


def effort(word):
    return {"output_config": {"effort": word}}


def gemini(**config):
    return {"generationConfig": {"thinkingConfig": config}}


def converse(fields):
    return {"additionalModelRequestFields": fields}


def template(on, **more):
    return {"chat_template_kwargs": {"enable_thinking": on, "thinking": on, **more}}


OFF, ON = thinking("disabled"), thinking("enabled")
CLAUDE_MAX = thinking("adaptive") | effort("max")
CONVERSE = "bedrock-converse"
# model, provider, api, what `max` adds, what off adds
FORMS = [
    ("gpt-6-sol", "openai", CHAT, flat("xhigh"), flat("none")),
    ("gpt-6.1-sol", "openai", RESPONSES, nested("max"), nested("low")),
    ("gpt-5.5-pro", "openai", RESPONSES, nested("xhigh"), nested("medium")),
    ("gpt-5", "openai", CHAT, flat("high"), flat("minimal")),
    ("o1-mini", "openai", CHAT, {}, {}),
    ("gpt-4.1", "openai", RESPONSES, {}, {}),
    ("gpt-6-astra", "azure", RESPONSES, nested("xhigh"), nested("low")),
    ("claude-opus-5", "azure", MESSAGES, CLAUDE_MAX, OFF),
    ("claude-opus-5-6", "vertex", MESSAGES, CLAUDE_MAX, thinking("adaptive") | effort("low")),
    ("claude-sonnet-5-5", "anthropic", MESSAGES, CLAUDE_MAX, thinking("between_tools")),
    ("claude-sonnet-5-5", "openrouter", CHAT, nested("max"), nested("low")),
    ("claude-sonnet-4-6", "anthropic", CHAT, thinking("enabled", budget_tokens=32768), OFF),
    ("claude-opus-5", "anthropic", CHAT, {}, OFF),
    ("claude-opus-5-6", "anthropic", CHAT, {}, {}),
    ("claude-haiku-4-5", "openrouter", CHAT, nested("max"), nested("none")),
    ("claude-3-5-haiku", "anthropic", MESSAGES, {}, {}),
    ("claude-opus-4-7", "bedrock", CONVERSE, converse(CLAUDE_MAX), converse(OFF)),
    ("claude-opus-4-5", "bedrock", MESSAGES, thinking("enabled", budget_tokens=16384), OFF),
    (
        *("claude-opus-4-1", "bedrock", CONVERSE),
        *(converse(thinking("enabled", budget_tokens=24000)), converse(OFF)),
    ),
    ("gpt-6-luna", "bedrock", CONVERSE, converse(nested("max")), converse(nested("none"))),
    ("gpt-oss-120b", "bedrock", CONVERSE, converse(flat("high")), converse(flat("low"))),
    (
        *("nova-2-lite", "bedrock", CONVERSE),
        converse({"reasoningConfig": {"type": "enabled", "maxReasoningEffort": "high"}}),
        converse({"reasoningConfig": {"type": "disabled"}}),
    ),
    ("deepseek.v3.2", "bedrock", CONVERSE, converse(flat("high")), converse(flat("none"))),
    ("gemini-2.5-flash", "google", "gemini", *(gemini(thinkingBudget=n) for n in (24576, 128))),
    ("gemini-2.5-flash", "vertex", "gemini", *(gemini(thinkingBudget=n) for n in (24576, 0))),
    ("gemini-2.5-flash-lite", "google", "gemini", *(gemini(thinkingBudget=n) for n in (24576, 0))),
    ("gemini-helium", "google", "gemini", *(gemini(thinkingLevel=w) for w in ("XHIGH", "MINIMAL"))),
    ("gemma-4-31b-it", "google", "gemini", *(gemini(thinkingLevel=w) for w in ("HIGH", "MINIMAL"))),
    ("gemini-2.5-flash-image", "google", "gemini", {}, {}),
    ("gemini-4-neon", "google", CHAT, flat("high"), flat("low")),
    ("gemini-2.5-pro", "google", CHAT, flat("high"), flat("low")),
    (
        *("gemini-2.5-pro", "google", "gemini-interactions"),
        *({"generation_config": {"thinking_level": word}} for word in ("high", "low")),
    ),
    ("deepseek-flash", "deepseek", MESSAGES, ON | effort("max"), OFF),
    ("deepseek-v4-pro", "openrouter", CHAT, nested("xhigh"), nested("none")),
    ("glm-4.7", "zai", CHAT, ON, OFF),
    (
        "glm-5.2",
        "dashscope",
        CHAT,
        {"enable_thinking": True, **flat("max")},
        {"enable_thinking": False},
    ),
    ("qwen4-max", "dashscope", MESSAGES, ON | effort("xhigh"), OFF),
    ("qwq-plus", "dashscope", CHAT, {}, {}),
    ("kimi-k3", "moonshot", CHAT, flat("max"), flat("low")),
    ("kimi-k3", "moonshot", MESSAGES, effort("max"), effort("low")),
    ("kimi-k2.7-code", "moonshot", CHAT, {}, {}),
    ("MiniMax-M4", "minimax", MESSAGES, CLAUDE_MAX, thinking("adaptive") | effort("low")),
    ("MiniMax-M3", "minimax", MESSAGES, thinking("adaptive"), OFF),
    ("MiniMax-M2.7", "minimax", CHAT, {}, {}),
    ("mimo-v2.6-pro", "xiaomi", CHAT, ON, OFF),
    ("mistral-large-4", "mistral", CHAT, flat("high"), flat("low")),
    ("zai-glm-5-3", "mistral", CHAT, flat("max"), flat("low")),
    ("command-a-reasoning-08-2025", "cohere", CHAT, flat("high"), flat("none")),
    ("command-a-reasoning-08-2025", "https://api.cohere.com/v2/chat", CHAT, ON, OFF),
    ("grok-4.7", "xai", RESPONSES, nested("xhigh"), nested("low")),
    ("grok-4.20", "xai", CHAT, {}, {}),
    ("qwen/qwen3-32b", "groq", CHAT, flat("default"), flat("none")),
    ("qwen/qwen3.8-27b", "groq", CHAT, flat("high"), flat("none")),
    ("zai-glm-5.3", "cerebras", CHAT, flat("max"), flat("low")),
    ("Qwen/Qwen3.5-9B", "together", CHAT, *({"reasoning": {"enabled": b}} for b in (True, False))),
    ("openai/gpt-oss-120b", "together", CHAT, flat("high"), flat("low")),
    ("kimi-k3p1-pro", "fireworks", CHAT, flat("max"), flat("low")),
    ("kimi-k2p6", "fireworks", CHAT, flat("high"), flat("none")),
    ("openai/gpt-6-sol", "vercel", CHAT, nested("xhigh"), nested("none")),
    ("qwen3.5:9b", "ollama", "ollama", {"think": True}, {"think": False}),
    ("qwen3.8:27b", "ollama", "ollama", {"think": "max"}, {"think": False}),
    ("gpt-oss:20b", "ollama", "ollama", {"think": "high"}, {"think": "low"}),
    ("Qwen/Qwen3-8B", "sglang", CHAT, template(True), template(False)),
    (
        *("Qwen3.8-27B", "llama.cpp", CHAT),
        *(template(True, **flat("xhigh")) | flat("xhigh"), template(False)),
    ),
    ("deepseek-flash", "https://llm.example/v1", CHAT, flat("max"), flat("none")),
    ("deepseek-flash", "https://llm.example", MESSAGES, ON | effort("max"), OFF),
]


@pytest.mark.parametrize(("model", "provider", "api", "at_max", "at_off"), FORMS)
def test_each_hosts_form(model, provider, api, at_max, at_off):
    assert added(BODIES[api], model, "max", provider=provider, api=api) == at_max
    assert added(BODIES[api], model, False, provider=provider, api=api) == at_off
