"""A user's program for the type checkers. Each ignore marks a mistake that they must catch."""
# pyright: reportUnnecessaryTypeIgnoreComment=error

from typing import Any, TypedDict, assert_type

from llm_effort import (
    ApiName,
    Capabilities,
    Registry,
    explain_request,
    read_response,
    register_model,
    register_provider,
    translate_kwargs,
    translate_request,
)


class Keywords(TypedDict):
    model: str


def right(keywords: Keywords, api: ApiName) -> None:
    assert_type(translate_kwargs(keywords, "o3", "low", api=api), Keywords)
    assert_type(translate_kwargs({"model": "o3"}, "o3", "low"), dict[str, Any])
    translation = explain_request({}, "o3", "low", ceiling="high")
    translate_request({}, "o3", False, api=translation.api)
    assert_type(translation.notes[0].code, str)
    assert_type(read_response({}).reasoning_tokens, int | None)
    Capabilities(tiers=["low"], ceiling=None)
    register_model("a", tiers=["low"], budgets="standard", on={"groq": {"off": True}})
    register_provider("b", urls="b.example", format={"level": "depth"})


def wrong() -> None:
    translate_request({}, "o3", "low", api="openai-respones")  # type: ignore[arg-type]
    register_model("x", teirs=["low"])  # type: ignore[call-arg]
    register_model("x", off="no")  # type: ignore[arg-type]
    Registry().with_provider("x", url="x.example")  # type: ignore[call-arg]
