"""Errors in many providers' words, each with a request that draws it and what should change.

errors.json links the public report of each of its messages. The wordings below are quoted in
public bug reports and repositories. The requests and expectations are model-written.
"""

import json
from pathlib import Path

import pytest
from support import CALL, CHAT, GEMINI, MESSAGES, RESPONSES, TOOLS, USER, at, unmet

from llm_effort import ABSENT, Registry, recover

CASES = json.loads(Path(__file__).with_name("errors.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("known", [True, False], ids=["its own id", "an unknown id"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['kind']} {case['model']}")
def test_a_reported_error_is_cured_once(case, known):
    model = case["model"] if known else "acme-x1"
    where = {"provider": case["provider"], "api": case["api"]}
    recovery = recover(case["body"], model, case["message"], **where)
    assert unmet(recovery.body, case["expect"]) == []
    again = recover(recovery.body, model, case["message"], registry=recovery.registry, **where)
    assert again is None or case["kind"] == "history"  # A second filler is left to try.


def chat(**fields):
    return "https://llm.example/v1", "openai-chat", {**CHAT, **fields}


def responses(**fields):
    return "openai", "openai-responses", {**RESPONSES, **fields}


def messages(**fields):
    return "https://llm.example", "anthropic-messages", {**MESSAGES, **fields}


def gemini(**config):
    return "vertex", "gemini", {**GEMINI, "generationConfig": {"thinkingConfig": config}}


def after(reply, make=chat, **fields):
    return make(messages=[USER, {"role": "assistant", **reply}, USER], **fields)


def enabled(tokens):
    return {"type": "enabled", "budget_tokens": tokens}


FLAT, NESTED, TOKENS = "reasoning_effort", "reasoning.effort", "thinking.budget_tokens"
LEVEL, BUDGET = (f"generationConfig.thinkingConfig.thinking{kind}" for kind in ("Level", "Budget"))
ADAPTIVE, DISABLED = {"type": "adaptive"}, {"type": "disabled"}
THOUGHT = {"type": "thinking", "thinking": "why", "signature": "c2ln"}
SAID = {"type": "text", "text": "51"}
SIGNED = after({"content": [THOUGHT, SAID]}, messages)
ENCRYPTED = responses(input=[USER, {"type": "reasoning", "encrypted_content": "x"}, USER])
CALLED = {"role": "model", "parts": [{"functionCall": {}, "thoughtSignature": "c2ln"}]}
RESIGNED = {"contents.0.parts.0.thoughtSignature": "skip_thought_signature_validator"}
GEMINI_SIGNED = "google", "gemini", {"contents": [CALLED, *GEMINI["contents"]]}
REPLAYED = after({"content": "51", "reasoning_content": "why"})
FORCED = {"tools": TOOLS, "tool_choice": "required"}
UPDATE = {"role": "system", "content": [], "output_config": {"effort": "low"}}

# fmt: off
WORDINGS = [
    # A level
    ("reasoning_effort 'none' is not supported for model 'muse-spark-1.3'. Supported values: [minimal, low, medium, high, xhigh, max]", chat(reasoning_effort="none"), {FLAT: "minimal"}),
    ("reasoning_effort `none` is not supported by this model Request id: abc-123", chat(reasoning_effort="none"), {FLAT: "low"}),
    ("400 Unsupported value: 'reasoning_effort' does not support 'none'", chat(reasoning_effort="none"), {FLAT: "low"}),
    ("Unsupported value: 'reasoning_effort' does not support 'max' with this model. Supported values are: 'none', 'low', 'medium', 'high', and 'xhigh'.", chat(reasoning_effort="max"), {FLAT: "xhigh"}),
    ("thinking_level MEDIUM is not supported for this model.", gemini(thinkingLevel="MEDIUM"), {LEVEL: "LOW"}),
    ("Thinking level MINIMAL is not supported for this model.", gemini(thinkingLevel="MINIMAL"), {LEVEL: "LOW"}),
    ("reasoning effort xhigh is not supported", chat(reasoning_effort="xhigh"), {FLAT: "high"}),
    ("reasoning_effort='low' is not supported for this model", chat(reasoning_effort="low"), {FLAT: "medium"}),
    ("Invalid reasoning_effort: minimal. Valid values are: high, low, medium, none", chat(reasoning_effort="minimal"), {FLAT: "low"}),
    ('Invalid reasoning effort "max": valid values are low, medium, high', chat(reasoning_effort="max"), {FLAT: "high"}),
    ("litellm.APIConnectionError: Invalid reasoning effort: xhigh", chat(reasoning_effort="xhigh"), {FLAT: "high"}),
    ("invalid reasoning value: 'minimal'", chat(reasoning_effort="minimal"), {FLAT: "low"}),
    ('invalid reasoning value: \'xhigh\' (must be "high", "medium", "low", "max", or "none")', chat(reasoning_effort="xhigh"), {FLAT: "high"}),
    ('output_config.effort "xhigh" is not supported by model claude-opus-4.7', messages(output_config={"effort": "xhigh"}), {"output_config.effort": "high"}),
    ('{"param":"reasoning.effort","error_code":"invalid_reasoning_effort"}', responses(reasoning={"effort": "max"}), {NESTED: "xhigh"}),
    ("Unexpected reasoning effort high. Supported types are xhigh (default), medium, and low.", chat(reasoning_effort="high"), {FLAT: "medium"}),
    ("This model does not support effort level 'xhigh'. Supported levels: high, low, max, medium.", messages(output_config={"effort": "xhigh"}), {"output_config.effort": "high"}),
    ("unknown variant `off`, expected one of `none`,`minimal`,`low`,`medium`,`high`,`xhigh`,`max`", chat(reasoning_effort="off"), {FLAT: "none"}),
    ("`reasoning_effort` must be one of `none` or `default`", ("groq", *chat(reasoning_effort="high")[1:]), {FLAT: "default"}),
    ("Invalid reasoning.effort: ultra", chat(reasoning_effort="ultra"), {FLAT: ABSENT}),
    ("The following tools cannot be used with reasoning.effort 'minimal': file_search.", responses(reasoning={"effort": "minimal"}, tools=TOOLS), {NESTED: "low"}),
    # Off
    ("Reasoning is mandatory for this model", chat(reasoning={"enabled": False}), {"reasoning.enabled": True}),
    ("Unable to submit request because thinking is enabled by default and thinking budget 0 is invalid for this model.", gemini(thinkingBudget=0), {BUDGET: 128}),
    ("Invalid combination of reasoning_effort and thinking type: high + disabled", chat(reasoning_effort="high", thinking=DISABLED), {FLAT: ABSENT, "thinking": DISABLED}),
    ("output_config.effort 'xhigh' is not supported when thinking is disabled on this model", messages(output_config={"effort": "xhigh"}, thinking=DISABLED), {"output_config.effort": ABSENT}),
    # A field
    ("reasoning_effort not supported", chat(reasoning_effort="high"), {FLAT: ABSENT}),
    ("reasoning_effort is not supported by this model", chat(reasoning_effort="high"), {FLAT: ABSENT}),
    ("litellm.UnsupportedParamsError: openai does not support parameters: ['reasoning_effort'], for model=o4-mini.", chat(reasoning_effort="low"), {FLAT: ABSENT}),
    ("Unknown parameter: 'reasoning'.", chat(reasoning={"effort": "low"}), {"reasoning": ABSENT}),
    ("Unknown parameter: 'reasoning.enabled'.", responses(reasoning={"effort": "low", "enabled": True}), {"reasoning": {"effort": "low"}}),
    ("Value error, current model does not support parameter `enable_thinking`.", chat(enable_thinking=False), {"enable_thinking": ABSENT}),
    ("reasoning parameter unsupported", chat(reasoning={"effort": "high"}), {"reasoning": ABSENT}),
    ("该模型不支持 reasoning 参数", chat(reasoning={"effort": "high"}), {"reasoning": ABSENT}),
    ("Extra inputs are not permitted: thinking", chat(thinking={"type": "enabled"}), {"thinking": ABSENT}),
    ("output_config.effort: not supported", messages(output_config={"effort": "low", "format": 1}), {"output_config": {"format": 1}}),
    ("output_config is not permitted for this model", messages(output_config={"effort": "low"}), {"output_config": ABSENT}),
    ("Unable to submit request because thinking_budget is not supported by this model.", gemini(thinkingBudget=100), {BUDGET: ABSENT}),
    ("Unable to submit request because thinking is not supported by this model.", gemini(thinkingBudget=100), {BUDGET: ABSENT}),
    ("Unable to submit request because Thinking_config.include_thoughts is only enabled when thinking is enabled.", gemini(thinkingBudget=0, includeThoughts=True), {"generationConfig.thinkingConfig": {"thinkingBudget": 0}}),
    # The shape and the budget
    ("Unable to submit request because thinking_level is not supported by this model", gemini(thinkingLevel="LOW"), {LEVEL: ABSENT, BUDGET: 2048}),
    ("Validation: `thinking.type` must be `enabled` or `disabled`", messages(thinking=ADAPTIVE), {"thinking": enabled(2048)}),
    ("thinking_budget is out of range; supported values are integers from 1 to 24576.", gemini(thinkingBudget=32000), {BUDGET: 24576}),
    ("The thinking_budget parameter must be a positive integer and not greater than 81920", chat(thinking_budget=99999), {"thinking_budget": 81920}),
    ("The thinking_budget parameter must be a positive integer and not greater than 0", chat(thinking_budget=9), {"thinking_budget": ABSENT}),
    ("thinking.enabled.budget_tokens: Input should be greater than or equal to 1024", messages(thinking=enabled(500)), {TOKENS: 1024}),
    ("`max_tokens` must be greater than `thinking.budget_tokens`. Please consult our documentation", messages(thinking=enabled(9000), max_tokens=4000), {TOKENS: 3000}),
    # Sampling and tools
    ("topP is not supported when thinking is enabled", messages(thinking=ADAPTIVE, top_p=0.5), {"top_p": ABSENT}),
    ("temperature and top_p cannot both be specified for this model. Please use only one.", messages(temperature=0.5, top_p=0.5), {"top_p": ABSENT, "temperature": 0.5}),
    ("Unsupported value: 'temperature' does not support 0.1 with this model. Only the default (1) value is supported.", chat(temperature=0.1), {"temperature": ABSENT}),
    ("logprobs are not supported with reasoning models.", chat(logprobs=True), {"logprobs": ABSENT}),
    ("Thinking mode does not support this tool_choice", ("deepseek", *chat(**FORCED)[1:]), {"thinking": DISABLED}),
    ("The tool_choice parameter does not support being set to required or object in thinking mode", chat(enable_thinking=True, **FORCED), {"enable_thinking": False}),
    # The history
    ("When thinking is disabled, an `assistant` message in the final position cannot contain `thinking`", SIGNED, {"messages.1.content": [SAID]}),
    ("`thinking` or `redacted_thinking` blocks in the latest assistant message cannot be modified", SIGNED, {"messages.1.content": [SAID]}),
    ("Thought signature is not valid", GEMINI_SIGNED, RESIGNED),
    ("Invalid thought signature.", GEMINI_SIGNED, RESIGNED),
    ("Corrupted thought signature.", GEMINI_SIGNED, RESIGNED),
    ("The encrypted content for item rs_1 could not be verified. Reason: Encrypted content item_id did not match the target item id.", ENCRYPTED, {"input": [USER, USER]}),
    ("encrypted_content was not issued to this caller", ENCRYPTED, {"input": [USER, USER]}),
    ("Your request contains encrypted reasoning or compaction content that was produced under a different model.", after({"content": "51", "reasoning_details": [{}]}), {"messages.1": {"role": "assistant", "content": "51"}}),
    ("Unknown field reasoning_content", REPLAYED, {"messages.1.reasoning_content": ABSENT}),
    ("reasoning_content is not allowed", REPLAYED, {"messages.1.reasoning_content": ABSENT}),
    ("messages.0.output_config: Extra inputs are not permitted", messages(messages=[UPDATE, USER]), {"messages": [USER]}),
]
# These are model-written, after the forms of providers' errors.
WORDINGS += [
    ("'messages.1' : for 'role:assistant' the following must be satisfied[('messages.1' : property 'reasoning_content' is unsupported)]", REPLAYED, {"messages.1.reasoning_content": ABSENT}),
    ("Extra inputs are not permitted, field: 'messages[1].reasoning'", after({"content": "51", "reasoning": "why"}), {"messages.1.reasoning": ABSENT}),
    ("property 'reasoning_details' is unsupported", after({"content": "51", "reasoning_details": []}), {"messages.1.reasoning_details": ABSENT}),
    ("thinking is enabled but reasoning_content is missing in assistant tool call message at index 1", after({"tool_calls": [CALL]}), {"messages.1.reasoning_content": " "}),
    ("Expected `thinking` or `redacted_thinking`, but found `tool_use`.", messages(thinking=enabled(2000)), {"thinking": DISABLED}),
    ("Thinking may not be enabled when tool_choice forces tool use.", messages(thinking=enabled(2000), tool_choice={"type": "any"}), {"thinking": DISABLED}),
    ("parameter.enable_thinking must be set to false for non-streaming calls", chat(enable_thinking=True), {"enable_thinking": False}),
    ("The value of the enable_thinking parameter is restricted to True.", chat(enable_thinking=False), {"enable_thinking": True}),
    ('"thinking.type.disabled" is not supported for this model. Use "thinking.type.adaptive" and "output_config.effort"', ("anthropic", *messages(thinking=DISABLED)[1:]), {"thinking.type": "adaptive"}),
    ("adaptive thinking is not supported on this model", messages(thinking=ADAPTIVE, output_config={"effort": "medium"}), {"thinking": enabled(8192), "output_config": ABSENT}),
    ("This model does not support the effort parameter.", messages(output_config={"effort": "low"}), {"output_config": ABSENT}),
    ("thinking.adaptive.display: Extra inputs are not permitted", ("anthropic", *messages(thinking={**ADAPTIVE, "display": "x"})[1:]), {"thinking": ADAPTIVE}),
    ("`temperature` may only be set to 1 when thinking is enabled.", messages(thinking=ADAPTIVE, temperature=0), {"temperature": ABSENT}),
    ("Argument not supported on this model: presencePenalty", chat(presence_penalty=1), {"presence_penalty": ABSENT}),
    ("Penalty is not enabled for this model", chat(presence_penalty=1), {"presence_penalty": ABSENT}),
    ('{"detail":[{"type":"extra_forbidden","loc":["body","max_completion_tokens"],"msg":"Extra inputs are not permitted","input":9}]}', chat(max_completion_tokens=9), {"max_tokens": 9, "max_completion_tokens": ABSENT}),
    ("[{'type': 'literal_error', 'loc': ('body', 'reasoning_effort'), 'msg': \"Input should be 'low', 'medium' or 'high'\", 'input': 'none'}]", chat(reasoning_effort="none"), {FLAT: "low"}),
    ('Invalid JSON payload received. Unknown name "thinking_level" at \'generation_config.thinking_config\': Cannot find field.', gemini(thinkingLevel="LOW"), {LEVEL: ABSENT}),
    ("Invalid value at 'generation_config.thinking_config.thinking_level' (type.googleapis.com/ThinkingLevel), \"XHIGH\"", gemini(thinkingLevel="XHIGH"), {LEVEL: "HIGH"}),
    ("You can only set only one of thinking budget and thinking level.", gemini(thinkingLevel="LOW", thinkingBudget=9), {LEVEL: "LOW", BUDGET: ABSENT}),
    ("cannot specify both 'thinking' and 'reasoning_effort'", chat(thinking={"type": "enabled"}, reasoning_effort="low"), {"thinking": ABSENT, FLAT: "low"}),
    ("Unsupported parameter: 'reasoning_effort'. In the Responses API, this parameter has moved to 'reasoning.effort'.", responses(reasoning_effort="high"), {FLAT: ABSENT, NESTED: "high"}),
    ("Your organization must be verified to generate reasoning summaries.", responses(reasoning={"effort": "low", "summary": "auto"}), {"reasoning": {"effort": "low"}}),
    ("Encrypted content is not supported with this model.", responses(include=["reasoning.encrypted_content", "a"]), {"include": ["a"]}),
    ("Item with id 'rs_1' not found. Items are not persisted when `store` is set to false.", responses(input=[{"type": "reasoning", "id": "rs_1"}, USER]), {"input": [USER]}),
    ("max_completion_tokens [8000] must be greater than thinking_budget [32768]", ("dashscope", *chat(enable_thinking=True, max_completion_tokens=8000)[1:]), {"thinking_budget": 6000}),
    ("`max_tokens` must be greater than `thinking.budget_tokens`", chat(reasoning_effort="high", max_tokens=3000), {FLAT: "medium"}),
    ("`max_tokens` must be greater than `thinking.budget_tokens`", messages(thinking=enabled(1024), max_tokens=500), {"thinking": DISABLED}),
    ("The thinking budget (100) is invalid.", gemini(thinkingBudget=100), {BUDGET: 128}),
    ("The thinking budget 0 is invalid. Please choose a value between 128 and 32768.", gemini(thinkingBudget=0), {BUDGET: 128}),
    ("thinking_budget must be between 1 and 38912", chat(thinking_budget=-1), {"thinking_budget": 16384}),
    ("chat_template_kwargs is not supported for Mistral tokenizers.", ("vllm", *chat(chat_template_kwargs={"thinking": True, "mine": 1})[1:]), {"chat_template_kwargs": {"mine": 1}}),
    ("This model does not support thinking.", chat(think=False), {"think": ABSENT}),
]
# fmt: on


@pytest.mark.parametrize(("message", "request_", "expected"), WORDINGS, ids=lambda v: str(v)[:50])
def test_a_wording(message, request_, expected):
    provider, api, body = request_
    recovery = recover(body, "acme-x1", message, provider=provider, api=api)
    assert {path: at(recovery.body, path) for path in expected} == expected


@pytest.mark.parametrize("message", [row[0] for row in WORDINGS], ids=lambda text: text[:50])
def test_an_error_about_what_the_request_never_held_teaches_nothing(message):
    for provider, api, body in (chat(stream=True), responses(stream=True), messages(stream=True)):
        assert recover(body, "acme-x1", message, provider=provider, api=api) is None


EVERYTHING = chat(reasoning_effort="high", temperature=0.5, max_tokens=25000, logprobs=True)


@pytest.mark.parametrize(
    "message",
    [
        "max_tokens is too large: 25000 (model supports max 16,384)",
        "temperature: range: 0..1",
        "Validation: Temperature must be between 0 and 2, got 100",
        "Invalid 'temperature': decimal above maximum value. Expected a value <= 2",
        "Logprobs are not enabled for this model",
        "This model does not support the 'logprobs' parameter.",
        "Invalid schema for response_format: Missing 'reasoning'.",
        "Item 'rs_1' of type 'reasoning' was provided without its required following item.",
        "Could not finish the message because max_tokens or model output limit was reached.",
        "Unsupported value: 'high' is not supported with this model., 'param': 'text.verbosity'",
        "output_config.format: unsupported",
        "messages.1.content.0.thinking.cache_control: Extra inputs are not permitted",
        "Rate limit reached: demand is high, and your max is low.",
        "",
    ],
)
def test_an_error_about_something_else(message):
    provider, _, body = EVERYTHING
    assert recover(body, "acme-x1", message, provider=provider) is None
    assert Registry.builtin().with_rejection("gpt-5.5", message) is Registry.builtin()
