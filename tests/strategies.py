"""Strategies that only this suite needs. The rest come from `llm_effort.testing`."""

from hypothesis import strategies as st

from llm_effort import capabilities_for, testing

scalars = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5)
)
models, endpoints = testing.models(), testing.endpoints()
efforts = testing.tiers() | st.just(False)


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


@st.composite
def calls(draw):
    """A body, a model and an endpoint. Half are on the model's own host."""
    model, where = draw(models), draw(endpoints)
    if draw(st.booleans()):
        caps = capabilities_for(model)
        where = {"provider": caps.provider, "api": caps.api}
    return draw(testing.bodies(where["api"])), model, where
