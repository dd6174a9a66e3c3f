"""Hypothesis strategies for the arguments of a translation."""

from copy import deepcopy
from typing import Any

from hypothesis import strategies as st

from .._apis import APIS
from .._base.tiers import TIERS, EffortTier, Setting
from .._body.edits import Edit, nest, rewrite
from .._body.nodes import split
from .._core.capabilities import Capabilities
from .._registry.builtin import builtin_rows
from .._registry.registry import Registry, tables_of
from .._registry.rows import parse_api

_USER = {"role": "user", "content": "Hi"}
_SMALLEST: dict[str, dict[str, Any]] = {
    "openai-responses": {"input": "Hi"},
    "anthropic-messages": {"max_tokens": 64000, "messages": [_USER]},
    "bedrock-converse": {"messages": [{"role": "user", "content": [{"text": "Hi"}]}]},
    "gemini": {"contents": [{"role": "user", "parts": [{"text": "Hi"}]}]},
    "gemini-interactions": {"input": "Hi"},
}
_LEVELS = st.sampled_from(["none", "minimal", *(tier.value for tier in TIERS)])
_BUDGETS = st.sampled_from([-1, 0, 100, 1024, 3000, 20000, 60000])
_OPTIONAL: dict[str, st.SearchStrategy[Any]] = {
    # Efforts, as a request for some other host may have left them.
    "reasoning_effort": _LEVELS,
    "reasoning": st.fixed_dictionaries({"effort": _LEVELS}, optional={"summary": st.just("auto")}),
    "thinking": st.sampled_from(["adaptive", "disabled"]).map(lambda kind: {"type": kind})
    | st.fixed_dictionaries({"type": st.just("enabled"), "budget_tokens": st.integers(1, 60000)}),
    "output_config": st.fixed_dictionaries({"effort": st.sampled_from(TIERS).map(str)}),
    "enable_thinking": st.booleans(),
    "thinking_budget": _BUDGETS,
    "think": st.booleans() | st.just("high"),
    "chat_template_kwargs": st.fixed_dictionaries({"thinking": st.booleans(), "mine": st.just(1)}),
    # What may conflict with reasoning.
    "temperature": st.sampled_from([0, 0.7, 1]),
    "top_p": st.sampled_from([0.5, 1]),
    "stop": st.just(["END"]),
    "stream": st.booleans(),
    "tools": st.just([{"type": "function", "function": {"name": "calc"}}]),
    "tool_choice": st.sampled_from(["auto", "required"]),
    # What no host knows.
    "x_unrelated": st.just({"effort": "max", "thinking": {"type": "enabled"}}),
}
_THINKING_CONFIG = st.fixed_dictionaries({"thinkingBudget": _BUDGETS}) | st.fixed_dictionaries(
    {"thinkingLevel": st.sampled_from(["MINIMAL", "LOW", "medium", "HIGH"])}
)


def tiers() -> st.SearchStrategy[EffortTier]:
    """The five tiers."""
    return st.sampled_from(TIERS)


def settings() -> st.SearchStrategy[Setting | None]:
    """All that a `tier` argument can ask for: a tier, off, minimal, or None."""
    choices: list[Setting | None] = [*TIERS, False, "minimal", None]
    return st.sampled_from(choices)


def models() -> st.SearchStrategy[str]:
    """One id for each built-in row."""
    return st.sampled_from([row.sample for row in builtin_rows()])


def endpoints(registry: Registry | None = None) -> st.SearchStrategy[dict[str, str]]:
    """Each API of each host in a registry, as the keywords `provider` and `api`."""
    hosts = tables_of(registry).hosts
    return st.sampled_from([{"provider": h.name, "api": api} for h in hosts for api in h.apis])


def capabilities() -> st.SearchStrategy[Capabilities]:
    """Capabilities with any tiers, aliases and ceiling, for the clamp and the mappers."""
    return st.builds(
        Capabilities,
        tiers=st.lists(tiers()),
        aliases=st.dictionaries(tiers(), tiers()),
        ceiling=st.none() | tiers(),
    )


def plain_body(api: str = "openai-chat", cap: int | None = None) -> dict[str, Any]:
    """The smallest valid body for an API, with an output cap if one is given."""
    shape = APIS[parse_api(api)]
    body = deepcopy(_SMALLEST.get(shape.name, {"messages": [_USER]}))
    return body if cap is None else _with(body, shape.cap_paths[0], cap)


@st.composite
def bodies(draw: st.DrawFn, api: str = "openai-chat") -> dict[str, Any]:
    """Bodies for an API, with caps, conflicts, other hosts' efforts and keys that none knows."""
    body = plain_body(api, draw(st.none() | st.integers(1, 2000) | st.integers(1, 70000)))
    for key in draw(st.lists(st.sampled_from([*_OPTIONAL]), max_size=5, unique=True)):
        body[key] = deepcopy(draw(_OPTIONAL[key]))
    if "contents" in body and draw(st.booleans()):
        body = _with(body, "generationConfig.thinkingConfig", draw(_THINKING_CONFIG))
    return body


def _with(body: dict[str, Any], path: str, value: object) -> dict[str, Any]:
    return dict(rewrite(body, nest(split(path), Edit(value, ""))))
