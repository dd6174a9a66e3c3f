"""The caches are invisible: they change no result, and hold little whatever the traffic."""

import gc
import random
import tracemalloc
import warnings

import strategies as some
from hypothesis import given
from hypothesis import strategies as st
from support import CHAT, USER

from llm_effort import (
    EffortError,
    Registry,
    capabilities_for,
    explain_request,
    testing,
    translate_request,
)
from llm_effort._base.cache import Cache

REPLY = {"role": "assistant", "content": "1"}
# A few values for each key that any condition reads.
VARIED = {
    "messages": [[USER], [USER, REPLY], [{"role": "system"}, USER], [{"output_config": {"effort": "low"}, "role": "system", "content": []}, USER]],
    "tools": [[], [{"function": {}}], [{"input_schema": {}}]],
    "tool_choice": ["auto", "required", {"type": "function"}, {"type": "any"}],
    "stream": [True, False],
    "store": [True, False],
    "truncation": ["auto", "disabled"],
    "parallel_tool_calls": [True, False],
    "temperature": [0, 0.5, 1, None],
    "top_p": [0.5, 0.95, 1],
    "stop": [None, ["x"]],
    "n": [1, 2],
    "max_tokens": [300, 1024, 1365, 1366, 4000, 4001, 64000],
    "max_completion_tokens": [4096, 4097, 40000],
    "anthropic_version": ["2026-10-21", "bedrock-2023-05-31"],
    "betas": [[], ["interleaved-thinking-2025-05-14"]],
    "thinking": [{"type": "enabled", "budget_tokens": n} for n in (1023, 2500, 2600, 4000)],
    "reasoning": [{"effort": "low", "mode": "pro"}, {"effort": "low", "mode": "standard"}, False],
}  # fmt: skip
MODELS = ["claude-haiku-4-5", "claude-opus-5", "gpt-5.4", "gpt-5", "qwen3-32b", "qwen3.8-max"]
MODELS += ["deepseek-flash", "kimi-k2.6", "mistral-small-latest", "gpt-6-sol"]


def outcome(registry, body, model, tier, **where):
    try:
        return explain_request(body, model, tier, registry=registry, **where)
    except EffortError as error:
        return str(error)


def test_a_warm_registry_answers_as_a_cold_one_in_any_order():
    chance, calls = random.Random(0), []
    for _ in range(150):
        keys = ["messages", *chance.sample([*VARIED], 4)]
        arguments = chance.choice(MODELS), chance.choice(["high", False, None])
        calls += [({k: chance.choice(VARIED[k]) for k in keys}, *arguments) for _ in range(8)]
    cold = [(call, outcome(Registry(), *call)) for call in calls]
    for _ in range(2):
        chance.shuffle(cold)
        warm = Registry()
        assert [call for call, expected in cold if outcome(warm, *call) != expected] == []


@given(st.data(), some.calls(), testing.settings())
def test_a_similar_body_leaves_no_trace(data, call, tier):
    body, model, where = call
    other, warm = data.draw(testing.bodies(where["api"])), Registry()
    outcome(warm, {key: other.get(key, value) for key, value in body.items()}, model, tier, **where)
    expected = outcome(Registry(), body, model, tier, **where)
    assert outcome(warm, body, model, tier, **where) == expected


def test_past_its_size_a_cache_still_hits():
    cache, hits = Cache(100), 0
    for key in [*range(120)] * 20:
        hits += cache.get(key) is not None or not cache.put(key, True)
    assert hits > 1000
    assert sum(cache.get(key) is not None for key in range(120)) <= 100


def test_memory_holds_none_of_the_callers_keys_or_text():
    registry = Registry()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tracemalloc.start()
        for number in range(200):
            text = f"{number:0200000}"
            body = {**CHAT, text: 1, "thinking": {text: 1, "type": text}, "reasoning_effort": text}
            translate_request(body, "glm-5.3", "low", registry=registry)
        del text, body
        gc.collect()
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
    assert held < 1_000_000


def test_a_repeated_call_is_neither_looked_up_nor_planned_again():
    """The notes are made by planning, so the same object shows that its work was kept."""
    where = {"provider": "https://api.openai.com/v1", "registry": Registry()}
    first, second = (explain_request({"top_p": 1}, "o3", "max", **where) for _ in range(2))
    assert first.notes is second.notes != ()
    assert capabilities_for("o3", **where) is capabilities_for("o3", **where)
