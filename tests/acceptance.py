"""What each endpoint refuses, written from the vendors' facts and apart from the library's table.

`faults(endpoint, body)` lists the reasons that the endpoint would refuse or ignore a request.
"""

from typing import NamedTuple

from support import at

from llm_effort import ABSENT

CHAT, MESSAGES, CONVERSE = "openai-chat", "anthropic-messages", "bedrock-converse"
RESPONSES, GEMINI = "openai-responses", "gemini"
FLAT, NESTED, EFFORT, TYPE = (
    "reasoning_effort",
    "reasoning.effort",
    "output_config.effort",
    "thinking.type",
)
BUDGET, EXTRA = "thinking.budget_tokens", "additionalModelRequestFields."
CONFIG = "generationConfig.thinkingConfig."
LOW_HIGH = ["low", "medium", "high"]
ALL = [*LOW_HIGH, "xhigh", "max"]
SWITCH = ["enabled", "disabled"]
TEMPLATE = {f"chat_template_kwargs.{key}": [True, False] for key in ("enable_thinking", "thinking")}
# Everything else in a body is the conversation's own.
NEUTRAL = {
    "messages",
    "input",
    "contents",
    "tools",
    "tool_choice",
    "toolConfig",
    "stream",
    "store",
    "temperature",
    "max_tokens",
    "max_completion_tokens",
    "max_output_tokens",
    "inferenceConfig",
    "generationConfig.maxOutputTokens",
    "generationConfig.temperature",
}


class Endpoint(NamedTuple):
    model: str
    provider: str
    api: str
    accepts: dict  # The values of each reasoning field that it reads.
    rules: str = ""


ENDPOINTS = [
    Endpoint("gpt-4o", "openai", CHAT, {}),
    Endpoint("gpt-5.2", "openai", CHAT, {FLAT: ["none", *ALL[:4]]}, "new_cap cold"),
    Endpoint("gpt-5.6-sol", "azure", CHAT, {FLAT: ["none", *ALL[:4]]}, "new_cap cold no_tools"),
    Endpoint("gpt-6.2-sol", "openai", RESPONSES, {NESTED: ALL}, "cold unstored"),
    Endpoint("gpt-5.1", "openai", RESPONSES, {NESTED: ["none", *LOW_HIGH]}, "cold unstored"),
    Endpoint(
        "claude-opus-5",
        "anthropic",
        MESSAGES,
        {TYPE: ["adaptive", "disabled"], EFFORT: ALL},
        "frozen signed",
    ),
    Endpoint(
        "claude-haiku-4-5@20251001",
        "vertex",
        MESSAGES,
        {TYPE: SWITCH, BUDGET: range(1024, 64000)},
        "cold unforced signed budget",
    ),
    Endpoint(
        "us.anthropic.claude-sonnet-4-6",
        "bedrock",
        CONVERSE,
        {EXTRA + TYPE: ["adaptive", "disabled"], EXTRA + EFFORT: [*LOW_HIGH, "max"]},
        "cold signed",
    ),
    Endpoint(
        "global.openai.gpt-6-luna", "bedrock", CONVERSE, {EXTRA + NESTED: ["none", *ALL]}, "frozen"
    ),
    Endpoint(
        "us.amazon.nova-2-lite-v1:0",
        "bedrock",
        CONVERSE,
        {
            EXTRA + "reasoningConfig.type": SWITCH,
            EXTRA + "reasoningConfig.maxReasoningEffort": LOW_HIGH[:2],
        },
        "signed",
    ),
    Endpoint(
        "gemini-3.8-flash",
        "google",
        GEMINI,
        {CONFIG + "thinkingLevel": ["LOW", "MEDIUM", "HIGH"]},
        "signed_calls",
    ),
    Endpoint("gemini-2.5-pro", "vertex", GEMINI, {CONFIG + "thinkingBudget": range(128, 32769)}),
    Endpoint("gemini-4-neon", "google", CHAT, {FLAT: LOW_HIGH}, "signed_calls"),
    Endpoint(
        "deepseek-v4-pro",
        "deepseek",
        CHAT,
        {TYPE: SWITCH, FLAT: ["low", "high", "max"]},
        "cold unforced replay_all lone_off",
    ),
    Endpoint(
        "deepseek-flash",
        "deepseek",
        MESSAGES,
        {TYPE: SWITCH, EFFORT: ["low", "high", "max"]},
        "cold unforced replay_blocks lone_off",
    ),
    Endpoint("glm-5.3", "zai", CHAT, {TYPE: ["enabled"], FLAT: ["low", "high", "max"]}, "cold"),
    Endpoint(
        "qwen3.8-max",
        "dashscope",
        CHAT,
        {"enable_thinking": [True, False], FLAT: ["low", "medium", "xhigh"]},
        "unforced",
    ),
    Endpoint("kimi-k3", "moonshot", CHAT, {FLAT: ["low", "high", "max"]}, "frozen replay_all"),
    Endpoint("MiniMax-M3", "minimax", CHAT, {TYPE: ["adaptive", "disabled"]}),
    Endpoint("mimo-v2.6-pro", "xiaomi", CHAT, {TYPE: SWITCH}, "replay_calls"),
    Endpoint(
        "mistral-small-latest", "mistral", CHAT, {FLAT: ["none", "high"]}, "old_cap no_replay"
    ),
    Endpoint("grok-4.6", "xai", CHAT, {FLAT: ALL[:4]}),
    Endpoint("qwen/qwen3-32b", "groq", CHAT, {FLAT: ["none", "default"]}, "no_replay"),
    Endpoint("gpt-oss-120b", "cerebras", CHAT, {FLAT: LOW_HIGH}, "no_replay"),
    Endpoint("Qwen/Qwen3.5-9B", "together", CHAT, {"reasoning.enabled": [True, False]}, "old_cap"),
    Endpoint("x-ai/grok-4.5", "openrouter", CHAT, {NESTED: LOW_HIGH}),
    Endpoint("nvidia/nemotron-3-ultra-550b-a55b", "nvidia", CHAT, TEMPLATE, "old_cap"),
    Endpoint("zai-org/GLM-4.6", "deepinfra", CHAT, {"reasoning.enabled": [True], FLAT: ["none"]}),
    Endpoint("Qwen/Qwen3-8B", "siliconflow", CHAT, {"enable_thinking": [True, False]}),
    Endpoint(
        "doubao-seed-2-1-pro-260628", "volcengine", CHAT, {TYPE: SWITCH, FLAT: LOW_HIGH}, "lone_off"
    ),
    Endpoint(
        "moonshotai/Kimi-K2.6",
        "baseten",
        CHAT,
        {"chat_template_args.enable_thinking": [True, False]},
    ),
    Endpoint("qwen/qwen3-32b", "novita", CHAT, {"enable_thinking": [True, False]}),
    Endpoint("DeepSeek-V3.1", "sambanova", CHAT, TEMPLATE),
    Endpoint("hy4-preview", "tencent", CHAT, {TYPE: SWITCH, FLAT: ["high"]}),
    Endpoint("deepseek-v3.2", "qianfan", CHAT, {TYPE: SWITCH}),
    Endpoint("LongCat-2.0", "longcat", CHAT, {TYPE: SWITCH}),
    Endpoint("Ling-3.2-flash", "ant-ling", CHAT, {TYPE: SWITCH}, "old_cap"),
    Endpoint(
        "databricks-claude-sonnet-4-5",
        "databricks",
        CHAT,
        {TYPE: SWITCH, BUDGET: range(1024, 64000)},
        "cold unforced",
    ),
    Endpoint("claude-sonnet-4-6", "snowflake", CHAT, {NESTED: ["none", *LOW_HIGH]}),
    Endpoint("@cf/zai-org/glm-5.2", "cloudflare", CHAT, {FLAT: ["none", "high", "max"]}),
    Endpoint(
        "claude-opus-5.5", "copilot", MESSAGES, {TYPE: ["adaptive"], EFFORT: ALL}, "frozen signed"
    ),
    Endpoint("gpt-6-astra", "codex", RESPONSES, {NESTED: ALL}, "frozen unstored"),
    Endpoint(
        "deepseek-v4.1-flash",
        "opencode-go",
        CHAT,
        {TYPE: SWITCH, FLAT: ["low", "high", "max"]},
        "unforced replay_all lone_off",
    ),
    Endpoint("kimi-k3", "opencode", CHAT, {FLAT: ["low", "high", "max"]}, "frozen replay_all"),
    Endpoint("sonar-deep-research", "perplexity", CHAT, {FLAT: ["minimal", *LOW_HIGH]}),
    Endpoint("step-3.7-flash", "stepfun", MESSAGES, {EFFORT: LOW_HIGH}),
    Endpoint("muse-spark-1.3", "meta", RESPONSES, {NESTED: ["minimal", *ALL]}),
    Endpoint("z-ai/glm-5.3", "kilo", CHAT, {NESTED: ["low", "high", "max"]}),
    Endpoint("grok-4-3", "venice", CHAT, {FLAT: LOW_HIGH, "reasoning.enabled": [False]}),
    Endpoint("us.zai.glm-5.3", "bedrock", CONVERSE, {EXTRA + FLAT: ALL}),
    Endpoint("deepseek-flash", "deepseek", RESPONSES, {NESTED: ["none", "low", "high", "max"]}),
    Endpoint("zai-org/GLM-5.2", "huggingface", CHAT, {FLAT: ["none", "high", "xhigh"]}),
    Endpoint("openai/gpt-oss-20b", "lmstudio", RESPONSES, {NESTED: LOW_HIGH}),
    # These pass on whatever fields they are sent, so the caller's own are left in.
    Endpoint("openai/gpt-oss-120b", "nebius", CHAT, {FLAT: LOW_HIGH}, "lenient"),
    Endpoint("gpt-5.5", "litellm", CHAT, {FLAT: ["none", *ALL[:4]]}, "lenient"),
    Endpoint(
        "gpt-6.2-sol", "cloudflare-ai-gateway", RESPONSES, {NESTED: ALL}, "lenient cold unstored"
    ),
    Endpoint("llama3.1:8b", "ollama", CHAT, {}),
    Endpoint(
        "Qwen/Qwen3.8-27B",
        "vllm",
        CHAT,
        {FLAT: ["low", "medium", "xhigh"], **TEMPLATE},
    ),
]


def settings_in(node, prefix=""):
    for key, value in node.items():
        if prefix + key in NEUTRAL:
            continue
        if isinstance(value, dict) and value:
            yield from settings_in(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def is_thinking(body):
    return not any(value in ("none", "disabled", False) for _, value in settings_in(body))


def faults(endpoint, body):
    fields, thinks = dict(settings_in(body)), is_thinking(body)
    if "lenient" in endpoint.rules:
        fields = {path: value for path, value in fields.items() if path in endpoint.accepts}
    found = [f"{k}={v}" for k, v in fields.items() if v not in endpoint.accepts.get(k, ())]
    if endpoint.accepts and not fields:
        found.append("the effort is left to the host")

    turns = body.get("messages") or body.get("input") or body["contents"]
    replies = [turn for turn in turns if turn.get("role") in ("assistant", "model")]
    callers = [turn for turn in replies if turn.get("tool_calls")]
    contents = [turn["content"] for turn in replies if isinstance(turn.get("content"), list)]
    blocks = [block for content in contents for block in content]
    calls = [p for turn in replies for p in turn.get("parts", ()) if "functionCall" in p]
    warm = "temperature" in body or "temperature" in body.get("inferenceConfig", ())
    if not all(t.get("content") or t.get("parts") or t.get("tool_calls") for t in replies):
        found.append("an empty turn")

    broken = {
        "lenient": False,
        "new_cap": "max_tokens" in body,
        "old_cap": "max_completion_tokens" in body,
        "cold": warm and thinks,
        "frozen": warm,
        "no_tools": "tools" in body and body.get(FLAT) != "none",
        "unforced": thinks and body.get("tool_choice") in ("required", {"type": "any"}),
        "budget": thinks and not 0 < fields.get(BUDGET, 0) <= body.get("max_tokens", 0) * 0.75,
        "lone_off": not thinks and len(fields) > 1,
        "signed": any(
            (block.get("type") == "thinking" and not block.get("signature"))
            or (
                "reasoningContent" in block
                and at(block, "reasoningContent.reasoningText.signature") is ABSENT
            )
            for block in blocks
        ),
        "signed_calls": any("thoughtSignature" not in part for part in calls)
        or any(
            at(t, "tool_calls.0.extra_content.google.thought_signature") is ABSENT for t in callers
        ),
        "unstored": any(
            t.get("type") == "reasoning" and "encrypted_content" not in t for t in turns
        ),
        "replay_all": thinks and any("reasoning_content" not in turn for turn in replies),
        "replay_calls": thinks and any("reasoning_content" not in turn for turn in callers),
        "replay_blocks": thinks
        and any(c[-1].get("type") == "tool_use" and c[0]["type"] != "thinking" for c in contents),
        "no_replay": any("reasoning_content" in turn for turn in turns),
    }
    return found + [rule for rule in endpoint.rules.split() if broken[rule]]
