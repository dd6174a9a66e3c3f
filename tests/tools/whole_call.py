"""Times what `attach` and its peers add to a whole SDK call, on a mock transport.

`nox -s bench` runs it first. Every way of calling is timed once in each round, in shuffled
order, and a figure is the median ratio of its CPU time to the plain SDK's in the same round.
"""

import asyncio
import gc
import inspect
import json
import random
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import anthropic
import httpx2
import loopback
import openai
import replies
from sdks import SDKS

from llm_effort.clients import attach

ROUNDS = 151
SIZES = {"1 turn": (1, "Why is the sky blue?"), "100 turns": (101, "Because of scattering."), "1 MB": (1, "x" * 10**6)}  # fmt: skip
CLAUDE = {"thinking": {"type": "adaptive"}, "output_config": {"effort": "high"}}


def turns(count, text):
    return [{"role": ("user", "assistant")[n % 2], "content": text} for n in range(count)]


def options(api):
    reply = json.dumps(replies.WHOLE[api]).encode()
    headers = {"content-type": "application/json"}
    mock = httpx2.MockTransport(lambda _: httpx2.Response(200, content=reply, headers=headers))
    return {"api_key": "dummy", "http_client": httpx2.AsyncClient(transport=mock, trust_env=False)}


def attached(client):
    attach(client, "high")
    return client


def pydantic_ai_call(model, messages):
    from pydantic_ai import messages as parts
    from pydantic_ai.models import ModelRequestParameters

    history = [
        parts.ModelRequest.user_text_prompt(turn["content"])
        if turn["role"] == "user"
        else parts.ModelResponse([parts.TextPart(turn["content"])])
        for turn in messages
    ]
    settings = {"thinking": "high", "max_tokens": 9000}
    return lambda: model.request(history, settings, ModelRequestParameters())


def any_llm_call(provider, api, fields):
    from any_llm import AnyLLM

    peer = AnyLLM.create(provider, **options(api))
    return lambda: peer.acompletion(**fields, reasoning_effort="high")


def on_openai(messages):
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    plain, ours, theirs = (openai.AsyncOpenAI(**options("openai-chat")) for _ in range(3))
    fields = {"model": "gpt-5.5", "messages": messages, "max_completion_tokens": 9000}
    attached(ours)
    return {
        "plain": lambda: plain.chat.completions.create(**fields, reasoning_effort="high"),
        "attach": lambda: ours.chat.completions.create(**fields),
        "any-llm": any_llm_call("openai", "openai-chat", fields),
        "pydantic-ai": pydantic_ai_call(
            OpenAIChatModel("gpt-5.5", provider=OpenAIProvider(openai_client=theirs)), messages
        ),
    }


def on_anthropic(messages):
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    plain, ours, theirs = (
        anthropic.AsyncAnthropic(**options("anthropic-messages")) for _ in range(3)
    )
    fields = {"model": "claude-opus-4-7", "messages": messages, "max_tokens": 9000}
    attached(ours)
    return {
        "plain": lambda: plain.messages.create(**fields, **CLAUDE),
        "attach": lambda: ours.messages.create(**fields),
        "any-llm": any_llm_call("anthropic", "anthropic-messages", fields),
        "pydantic-ai": pydantic_ai_call(
            AnthropicModel("claude-opus-4-7", provider=AnthropicProvider(anthropic_client=theirs)),
            messages,
        ),
    }


async def seconds_for(call, count):
    start = time.thread_time()
    for _ in range(count):
        if inspect.isawaitable(answer := call()):
            await answer
    return (time.thread_time() - start) / count


async def compare(name, calls):
    for call in calls.values():
        await seconds_for(call, 3)
    count = max(1, round(0.005 / await seconds_for(calls["plain"], 3)))
    chance, times = random.Random(0), {way: [] for way in calls}
    gc.collect()
    gc.freeze()  # A collection would otherwise walk the peers' imports, at one way's cost.
    for _ in range(ROUNDS):
        for way in chance.sample([*calls], len(calls)):
            times[way].append(await seconds_for(calls[way], count))
    plain = times.pop("plain")
    ratios = {way: statistics.median(a / b for a, b in zip(each, plain, strict=True)) for way, each in times.items()}  # fmt: skip
    added = " | ".join(f"{way} {ratio - 1:+.1%}" for way, ratio in ratios.items())
    print(f"| {name} | {statistics.median(plain) * 1e6:,.0f} µs | {added} |", flush=True)


async def whole_call():
    for sdk in (on_openai, on_anthropic):
        for size, shape in SIZES.items():
            await compare(f"{sdk.__name__[3:]}, {size}", sdk(turns(*shape)))


async def adapters():
    """One turn through each other adapter, to a loopback server whose own time is not counted."""
    with loopback.Server() as server:
        for name in ("gemini", "interactions", "converse", "invoke", "groq", "httpx", "httpx2"):
            sdk = SDKS[name]
            clients = {"plain": sdk.client(server.url), "attach": attached(sdk.client(server.url))}
            await compare(
                name, {way: lambda c=c, s=sdk: s.call(c, False) for way, c in clients.items()}
            )


if __name__ == "__main__":
    with loopback.guard():
        for section in sys.argv[1:] or ["whole_call", "adapters"]:
            asyncio.run(globals()[section]())
