"""Hypothesis strategies that the property tests share."""

from hypothesis import strategies as st
from support import BODIES, TIERS, TOOLS, unshared

from llm_effort import Capabilities, capabilities_for
from llm_effort._registry.builtin import builtin_rows
from llm_effort._registry.hosts import BUILTIN_HOSTS
PROVIDERS = {h.name: h for h in BUILTIN_HOSTS}

tiers = st.sampled_from(TIERS)
settings = st.sampled_from([*TIERS, False])
models = st.sampled_from([row.sample for row in builtin_rows()])
endpoints = st.sampled_from(
    [{"provider": name, "api": api} for name, host in PROVIDERS.items() for api in host.apis]
)
capabilities = st.builds(
    Capabilities,
    tiers=st.lists(tiers),
    ceiling=st.none() | tiers,
    aliases=st.dictionaries(tiers, tiers),
)
scalars = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5)
)


def json_with(keys, words=()):
    """Any JSON value, leaning towards these keys and words."""
    leaves = scalars | st.sampled_from(words) if words else scalars
    return st.recursive(
        leaves,
        lambda inner: (
            st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(keys), inner, max_size=4)
        ),
        max_leaves=12,
    )


STALE = {
    "reasoning_effort": "medium",
    "reasoning": {"effort": "low", "summary": "auto", "max_tokens": 900},
    "thinking": {"type": "enabled", "budget_tokens": 3000, "display": "omitted"},
    "output_config": {"effort": "max"},
    "enable_thinking": False,
    "thinking_budget": 4000,
    "think": "high",
    "chat_template_kwargs": {"thinking": True, "other": 1},
}
OTHER = {"temperature": 0, "top_p": 0.5, "stop": ["x"], "stream": True, "tools": TOOLS}
CAPS = {
    "openai-responses": lambda n: {"max_output_tokens": n},
    "bedrock-converse": lambda n: {"inferenceConfig": {"maxTokens": n, "temperature": 1}},
    "gemini": lambda n: {"generationConfig": {"maxOutputTokens": n}},
    "gemini-interactions": lambda n: {"generation_config": {"max_output_tokens": n}},
    "ollama": lambda n: {"options": {"num_predict": n}},
}


@st.composite
def bodies(draw, api):
    """A valid body for an API, with leftovers from other hosts and keys that none of them know."""
    pool = STALE | OTHER
    body = {**BODIES[api], **{key: pool[key] for key in draw(st.sets(st.sampled_from([*pool])))}}
    if cap := draw(st.none() | st.integers(1, 2000) | st.integers(1, 70000)):
        field = draw(st.sampled_from(["max_tokens", "max_completion_tokens"]))
        body |= CAPS.get(api, lambda n: {field: n})(cap)
    unrelated = st.dictionaries(st.sampled_from(["x_a", "x_b"]), json_with(["effort", "type"]))
    return unshared(body | draw(unrelated))


@st.composite
def calls(draw):
    """A body, a model and an endpoint. Half are on the model's own host."""
    model, where = draw(models), draw(endpoints)
    if draw(st.booleans()):
        caps = capabilities_for(model)
        where = {"provider": caps.provider, "api": caps.api}
    return draw(bodies(where["api"])), model, where
