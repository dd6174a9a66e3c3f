"""Times the library beside its peers, offline: `nox -s bench [-- section ...]`.

Each figure is the best of several batches. docs/speed.md says what each covers.
"""

import itertools
import logging
import os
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

import llm_effort as effort
import llm_effort.command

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


def sizes():
    show("µs per call", "1 message", "3 of 1 MB", "1,000", "10,000")
    for function in (effort.translate_request, effort.explain_request, effort.translate_kwargs):
        for model in MODELS:
            shapes = [(1,), (3, "x" * 10**6), (1000,), (10000,)]
            bodies = [body_for(model, *shape) for shape in shapes]
            if MODELS[model] == "deepseek":  # With tools, every reply needs padding.
                bodies = [{**body, "tools": [{"function": {}}]} for body in bodies]
            times = [micros("f(b, m, 'high')", f=function, b=b, m=model) for b in bodies]
            show(f"{function.__name__}, {model}", *times)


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
        "r.with_rejection('gpt-5.5', 'Supported values are: low, high.')",
        "r.with_catalog(listing)  # 1,000 entries",
    ]:
        show(statement, *(micros(statement, r=r, **names) for r in (effort.Registry(), large)))


def memory():
    """Grow a process by 200,000 ids, each of which warns, under the default filters."""
    code = """
import resource, warnings, llm_effort
warnings.showwarning = lambda *args: None
def size(): return int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize()
before = peak = size()
for n in range(30_000):
    llm_effort.translate_request({"messages": []}, f"{('gpt-7', 'acme')[n % 2]}-x{n}", "high")
    peak = max(peak, size()) if n % 100 == 0 else peak
print((peak - before) / 1e6)
"""
    if sys.platform == "linux":
        grown = float(subprocess.check_output([sys.executable, "-c", code]))
        show("growth over 200,000 ids, MB", grown)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    # The peers come last, as their imports leave the process slower.
    for section in sys.argv[1:] or ["imports", "sizes", "functions", "memory", "peers"]:
        globals()[section]()
        print()
