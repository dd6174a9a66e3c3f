"""Times the library beside its peers, offline: `nox -s bench [-- section ...]`.

Each figure is the best of several batches. docs/speed.md says what each covers.
"""

import itertools
import json
import logging
import os
import random
import subprocess
import sys
import tempfile
import time
import timeit
import warnings
from pathlib import Path

os.environ.update(
    LITELLM_OFFLINE_MODE="true",
    LITELLM_LOCAL_MODEL_COST_MAP="True",
    AWS_EC2_METADATA_DISABLED="true",
)

import httpx2

import llm_effort as effort
import llm_effort.command
from llm_effort.http import EffortTransport

USER = {"role": "user", "content": "Why is the sky blue?"}
MODELS = {
    "gpt-5.5": "openai",
    "claude-opus-4-7": "anthropic",
    "gemini-3.1-pro-preview": "gemini",
    "deepseek-v4-pro": "deepseek",
}


def micros(statement, **names):
    timer, number = timeit.Timer(statement, globals={**globals(), **names}), 1
    while timer.timeit(number) < 0.01:
        number *= 4
    return min(timer.repeat(9, number)) / number * 1e6


def show(*cells):
    print("|", " | ".join(f"{c:,.2f}" if isinstance(c, float) else str(c) for c in cells), "|")


def body_for(model, count=1, text="Because of scattering."):
    """A request in the maker's API whose turns alternate, ending with the user's."""
    if MODELS[model] == "gemini":
        pair = [{"role": role, "parts": [{"text": text}]} for role in ("user", "model")]
        config = {"maxOutputTokens": 16000, "temperature": 0.7}
        return {"contents": (pair * count)[1 - count % 2 :][:count], "generationConfig": config}
    blocks = [
        {"type": "thinking", "thinking": text, "signature": "s"},
        {"type": "text", "text": text},
    ]
    reply = {"role": "assistant", "content": blocks if MODELS[model] == "anthropic" else text}
    turns = ([USER, reply] * count)[1 - count % 2 :][:count]
    return {"model": model, "messages": turns, "max_tokens": 16000, "temperature": 0.7}


def litellm_call(model):
    from litellm.utils import get_optional_params

    fields = {"max_tokens": 16000, "temperature": 0.7, "reasoning_effort": "high"}
    return lambda: get_optional_params(
        model, custom_llm_provider=MODELS[model], drop_params=True, **fields
    )


def any_llm_call(model):
    from any_llm import AnyLLM
    from any_llm.types.completion import CompletionParams

    convert = AnyLLM.get_provider_class(MODELS[model])._convert_completion_params
    named = {"provider_name": MODELS[model]} if MODELS[model] in ("anthropic", "gemini") else {}
    fields = {"messages": [USER], "max_tokens": 16000, "reasoning_effort": "high"}
    return lambda: convert(CompletionParams(model_id=model, **fields), **named)


def pydantic_ai_call(model):
    from pydantic_ai.models import ModelRequestParameters, infer_model
    from pydantic_ai.providers import infer_provider_class

    prefix = {"openai": "openai-chat", "gemini": "google"}.get(MODELS[model], MODELS[model])
    peer = infer_model(
        f"{prefix}:{model}", lambda name: infer_provider_class(name)(api_key="dummy")
    )
    settings = {"thinking": "high", "max_tokens": 16000, "temperature": 0.7}
    parameters = ModelRequestParameters()
    return lambda: peer._translate_thinking(*peer.prepare_request(settings, parameters))


def peers():
    show(
        "µs per call",
        "dict copy",
        "llm-effort",
        "times the copy",
        "any-llm",
        "pydantic-ai",
        "LiteLLM",
    )
    for model in MODELS:
        body = body_for(model)
        copy = micros('{**body, "reasoning_effort": "high"}', body=body)
        ours = micros(
            'call(body, model, "high")', call=effort.translate_request, body=body, model=model
        )
        calls = [make(model) for make in (any_llm_call, pydantic_ai_call, litellm_call)]
        warnings.simplefilter("ignore")
        logging.disable()
        show(model, copy, ours, f"{ours / copy:.1f}", *(micros("call()", call=c) for c in calls))


def imports():
    programs = {
        "attrs, cattrs": "import attrs, cattrs",
        "llm-effort": "import llm_effort as e; e.translate_request({}, 'gpt-5.5', 'high')",
        "pydantic-ai": "import pydantic_ai.models.openai",
        "any-llm": "import any_llm",
        "LiteLLM": "import litellm",
    }
    show("cold import", "ms")
    for name, code in programs.items():
        timed = f"import time; t = time.perf_counter(); {code}; print(time.perf_counter() - t)"
        runs = [subprocess.check_output([sys.executable, "-c", timed]) for _ in range(9)]
        show(name, min(map(float, runs)) * 1e3)


ENDPOINTS = {
    "https://api.openai.com/v1/chat/completions": "gpt-4o gpt-5-mini gpt-5.2 gpt-5.5 o3",
    "https://api.anthropic.com/v1/messages": "claude-haiku-4-5 claude-sonnet-4-6 claude-opus-5",
    "https://generativelanguage.googleapis.com/v1/models/m:generateContent": "gemini-2.5-flash gemini-3.8-flash",
    "https://openrouter.ai/api/v1/chat/completions": "z-ai/glm-5.3 openai/gpt-6-sol acme/x1",
    "https://api.deepseek.com/chat/completions": "deepseek-flash",
    "https://api.mistral.ai/v1/chat/completions": "mistral-small-latest codestral-latest",
    "http://127.0.0.1:8080/v1/chat/completions": "Qwen3.5-4B",
}  # fmt: skip


def made_up_call(chance):
    """A request of random host, model, length, cap, options and key order, as if just parsed."""
    url, models = chance.choice([*ENDPOINTS.items()])
    style = {"messages": "claude-opus-4-7", "Content": "gemini-3.1-pro-preview"}
    like = next((model for end, model in style.items() if url.endswith(end)), "gpt-5.5")
    text = "Some words here. " * chance.choice([2, 10, 40])
    body = body_for(like, chance.choice([1, 1, 1, 3, 3, 5, 9]), text)
    schema = {"type": "object", "properties": {"city": {"type": "string", "description": text}}}
    options = {"stream": True, "top_p": 0.9, "metadata": {"user_id": "u"}, "stop": ["END"]}
    options["tools"] = [{"name": "weather", "description": text, "input_schema": schema}]
    body |= chance.sample([*options.items()], chance.randint(0, 3))
    body.get("generationConfig", {})["maxOutputTokens"] = cap = chance.randint(200, 32000)
    body |= {"max_tokens": cap} if "max_tokens" in body else {}
    shuffled = dict(chance.sample([*body.items()], len(body)))
    return json.loads(json.dumps(shuffled)), chance.choice(models.split()), url


def each(statement, calls):
    """The mean time of a statement about `body`, `model` and `url`, over a list of calls."""
    return micros(f"for body, model, url in calls: {statement}", calls=calls) / len(calls)


def mixed():
    chance = random.Random(0)
    calls = [made_up_call(chance) for _ in range(4000)]
    dumps = each("json.dumps(body)", calls)
    show("mixed traffic", "µs per call", "times json.dumps")
    show("json.dumps", dumps, 1.0)
    for tier in ("'high'", "None"):
        ours = each(f"effort.translate_request(body, model, {tier}, provider=url)", calls)
        show(f"translate_request at {tier}", ours, ours / dumps)


def variation():
    """A budget model, whose result depends on the exact cap, as one thing varies on each call."""
    base, model, chance = body_for("claude-opus-4-7"), "claude-haiku-4-5", random.Random(0)
    kinds = {
        "nothing": lambda n: (base, model),
        "the cap": lambda n: ({**base, "max_tokens": 1400 + 7 * n}, model),
        "the key order": lambda n: (dict(chance.sample([*base.items()], len(base))), model),
        "an irrelevant key": lambda n: ({**base, f"key{n}": n}, model),
    }
    show("what varies", "µs per call")
    statement = "effort.translate_request(body, model, 'high')"
    for name, make in kinds.items():
        show(name, each(statement, [(*make(n), None) for n in range(5000)]))
    for count in (1000, 2000, 3000, 4000, 6000, 12000):
        show(
            f"the id, among {count:,}",
            each(statement, [(base, f"{model}-x{n}", None) for n in range(count)]),
        )


def sizes():
    """Every function that takes a body. DeepSeek has tools, so each of its replies is padded."""
    show("µs per call", "1 turn", "100", "10,000", "3 of 1 MB")
    transport = EffortTransport("high", httpx2.MockTransport(lambda request: httpx2.Response(200)))
    statements = {
        "json.dumps": "json.dumps(body)",
        "translate_request": "effort.translate_request(body, model, 'high')",
        "translate_kwargs": "effort.translate_kwargs(body, model, 'high')",
        "explain_request": "effort.explain_request(body, model, 'high')",
        "effort_turns": "effort.effort_turns(body, model, 'high')",
        "recover": "effort.recover(body, model, 'Unsupported parameter: temperature')",
        "EffortTransport": "transport.handle_request(request)",
    }
    urls = dict(zip(MODELS, [[*ENDPOINTS][n] for n in (0, 1, 2, 4)], strict=True))
    for (name, statement), model in itertools.product(statements.items(), MODELS):
        times = []
        for shape in [(1,), (100,), (10000,), (3, "x" * 10**6)]:
            body = body_for(model, *shape)
            if MODELS[model] == "deepseek":
                body["tools"] = [{"function": {}}]
            request = httpx2.Request("POST", urls[model].replace("/m:", f"/{model}:"), json=body)
            times.append(
                micros(statement, body=body, model=model, request=request, transport=transport)
            )
        show(f"{name}, {model}", *times)


def functions():
    rows = [f'[[models]]\npattern = "acme-{n}-*"\ntiers = ["low"]\n' for n in range(10000)]
    listing = [{"id": f"a/b{n}", "reasoning": {"supported_efforts": ["low"]}} for n in range(1000)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "models.toml")
        path.write_text("".join(rows))
        start = time.perf_counter()
        large = effort.Registry.builtin().with_file(path)
        show("with_file of 10,000 rows, ms", (time.perf_counter() - start) * 1e3)
    names = {
        "body": body_for("gpt-5.5"),
        "caps": effort.capabilities_for("claude-haiku-4-5"),
        "patch": effort.to_anthropic_thinking("high", effort.capabilities_for("claude-haiku-4-5")),
        "saved": {"model": {"reasoningEffort": "max"}},
        "new": itertools.count(),
        "listing": listing,
        "account": effort.explain_request(body_for("gpt-5.5"), "gpt-5.5", "max"),
        "command": llm_effort.command,
    }
    show("µs per call", "built-in rows", "10,000 more rows")
    for statement in [
        "effort.translate_request(body, 'gpt-5.5', 'high', registry=r)",
        "effort.translate_request(body, 'gpt-5.5', 'max', registry=r)  # clamped",
        "effort.translate_request(body, f'gpt-5.5-x{next(new)}', 'high', registry=r)  # new id",
        "effort.translate_request(body, f'gpt-7-x{next(new)}', 'high', registry=r)  # new guess",
        "effort.translate_request(body, f'other-{next(new)}', 'high', registry=r)  # new unknown",
        "effort.capabilities_for('gpt-5.5', registry=r)",
        "effort.clamp('max', caps)",
        "effort.to_reasoning_effort('high', caps)",
        "effort.to_anthropic_thinking('high', caps)",
        "effort.to_gemini_thinking('high', caps)",
        "patch.apply(body)",
        "command.run('max', saved, 'gpt-5.5', registry=r)",
        "command.options('gpt-5.5', registry=r)",
        "command.status(saved, 'gpt-5.5', registry=r)",
        "command.saved_tier(saved)",
        "command.complete('m')",
        "r.with_model('mine-*', tiers=['low'])",
        "r.with_provider('mine', urls=['a.example'], like='vllm')",
        "account.as_dict()",
        "r.with_rejection('gpt-5.5', 'Supported values are: low, high.')",
        "r.with_catalog(listing)  # 1,000 entries",
    ]:
        show(statement, *(micros(statement, r=r, **names) for r in (effort.Registry(), large)))


def responses():
    """A stream of this many pieces of reasoning, on each API."""
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from replies import STREAMS, WHOLE

    show("read_response, µs", "whole", "10 events", "100,000 events")
    for api, events in STREAMS.items():
        piece = next(event for event in events if effort.read_response([event]).reasoning)
        streams = ([piece] * (count - len(events)) + events for count in (10, 100_000))
        show(api, *(micros("effort.read_response(r)", r=r) for r in (WHOLE[api], *streams)))


def memory():
    """Grow a process by calls that each differ and warn, under the default filters."""
    program = """
import resource, warnings, llm_effort
warnings.showwarning = lambda *args: None
def size(): return int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize()
before = peak = size()
for n in range(%d):
    llm_effort.translate_request(%s)
    peak = max(peak, size()) if n %% 100 == 0 else peak
print((peak - before) / 1e6)
"""
    traffic = {
        "50,000 ids": (50_000, """{"messages": []}, f"{('gpt-7', 'acme')[n % 2]}-x{n}", "high" """),
        "10,000 ids of 2,000 characters": (10_000, """{}, f"gpt-7-x{n:02000}", "high" """),
        "20,000 URLs": (20_000, """{}, "o3", "max", provider=f"https://h{n}.example/{n:0200}" """),
        "100,000 caps": (100_000, """{"max_tokens": n}, "claude-haiku-4-5", "max" """),
        "20,000 fallback ids": (
            20_000,
            """{"models": [f"a/b{n:0200}"], "top_p": n / 7}, "o3", None, ceiling="low" """,
        ),
        "2,000 keys of 200 kB": (2000, """{f"{n:0200000}": 1}, "o3", "max" """),
    }
    show("growth", "MB")
    for name, values in traffic.items() if sys.platform == "linux" else ():
        show(name, float(subprocess.check_output([sys.executable, "-c", program % values])))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    # The peers come last, as their imports leave the process slower.
    for section in sys.argv[1:] or [
        "imports",
        "mixed",
        "variation",
        "sizes",
        "functions",
        "responses",
        "memory",
        "peers",
    ]:
        globals()[section]()
        print()
