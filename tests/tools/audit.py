"""Compares the table with two catalogs and the vendor SDKs' model lists: `nox -s audit`.

All are read as data, and none is imported. Exits with 1 if anything is left to settle.
"""

import json
import re
import sys
import tomllib
from fnmatch import fnmatchcase
from importlib.metadata import distribution
from pathlib import Path

import audit_pi

from llm_effort import capabilities_for

TIERS = ("low", "medium", "high", "xhigh", "max")
HOSTS = {
    **{name: name for name in ("openai", "azure", "anthropic", "bedrock", "deepseek", "zai")},
    **{name: name for name in ("dashscope", "moonshot", "minimax", "mistral", "cohere", "xai")},
    **{name: name for name in ("groq", "cerebras", "openrouter", "ollama")},
    **dict.fromkeys(("bedrock_converse", "bedrock_mantle"), "bedrock"),
    **dict.fromkeys(("vertex_ai-anthropic_models", "vertex_ai-language-models"), "vertex"),
    "vertex_ai": "vertex",
    "azure_ai": "azure",
    "gemini": "google",
    "cohere_chat": "cohere",
    "xiaomi_mimo": "xiaomi",
    "together_ai": "together",
    "fireworks_ai": "fireworks",
    "vercel_ai_gateway": "vercel",
}
SDK_LISTS = {
    "openai": ["openai/types/shared/chat_model.py", "openai/types/shared/responses_model.py"],
    "anthropic": ["anthropic/types/model.py"],
    "google-genai": ["google/genai/_gaos/types/interactions/model.py"],
}
NOT_CHAT = ("lyria-*",)
DELIBERATE = tomllib.loads(Path(__file__).with_name("deliberate.toml").read_text("utf-8"))


def read(package, path):
    return distribution(package).locate_file(path).read_text("utf-8")


def stated(entry):
    """What a catalog entry says of each level: {level: accepted}."""
    if isinstance(levels := entry.get("reasoning_effort_levels"), list):
        return {level: level in levels for level in (*TIERS, "none")}
    flags = {level: entry.get(f"supports_{level}_reasoning_effort") for level in TIERS}
    flags |= {word: entry.get(f"supports_{word}_reasoning_effort") for word in ("none", "minimal")}
    return {level: flag for level, flag in flags.items() if flag is not None}


def ours(model, host):
    """What the table says of each level on the model's fullest API there. None for no row."""
    caps = capabilities_for(model, provider=host)
    if caps.api == "openai-chat" and host in ("openai", "azure") and "max" in map(str, caps.lacks):
        caps = capabilities_for(model, provider=host, api="openai-responses")
    if caps.guess or not caps.known:
        return None
    levels = {caps.spellings.get(tier.value, tier.value) for tier in caps.tiers}
    accepted = {word: word in levels for word in TIERS} | {"none": caps.off}
    # `minimal` is no tier. The table records it only as the least of a level model with no off.
    if not (caps.off or caps.budgets):
        accepted["minimal"] = caps.least == "minimal" or "minimal" in levels
    # On Gemini's level models LiteLLM sends its `none` as `minimal`, so it states no off.
    if caps.api == "gemini" and accepted.get("minimal"):
        del accepted["none"]
    return accepted


def reason_for(name):
    rows = DELIBERATE["differences"]
    return next((r["why"] for r in rows if any(fnmatchcase(name, p) for p in r["entries"])), None)


def audit_catalog():
    catalog = json.loads(read("litellm", "litellm/model_prices_and_context_window_backup.json"))
    total = agreed = open_items = 0
    for name, entry in catalog.items():
        host, claims = HOSTS.get(entry.get("litellm_provider")), stated(entry)
        if not host or not claims:
            continue
        total += 1
        levels = ours(name, host)
        wrong = {k: v for k, v in claims.items() if (levels or {}).get(k, v) != v}
        if levels is not None and not wrong:
            agreed += 1
            continue
        why = reason_for(name)
        open_items += why is None
        finding = "no row" if levels is None else f"the catalog says {wrong}"
        print(f"{'deliberate' if why else 'SETTLE':10} {name}: {finding}")
    print(f"catalog: we agree on {agreed} of {total} entries ({agreed / total:.1%})")
    return open_items


def audit_pi_ai(package):
    results, open_items = [*audit_pi.compare(package)], 0
    for name, difference in results:
        if difference:
            why = reason_for(name)
            open_items += why is None
            print(f"{'deliberate' if why else 'SETTLE':10} {name}: {difference}")
    agreed, total = sum(not difference for _, difference in results), len(results)
    print(f"{Path(package).stem}: we agree on {agreed} of {total} entries ({agreed / total:.1%})")
    return open_items


def audit_sdks():
    open_items = 0
    for package, paths in SDK_LISTS.items():
        text = "".join(read(package, path) for path in paths)
        listed = set(re.findall(r'^\s+"([a-z][\w.-]+)",?\s*(?:#.*)?$', text, re.M))
        models = sorted(m for m in listed if not any(fnmatchcase(m, p) for p in NOT_CHAT))
        found = {model: capabilities_for(model) for model in models}
        lacking = [model for model, caps in found.items() if caps.guess or not caps.known]
        for model in lacking:
            print(f"SETTLE     {package} lists {model}: no row")
        version = distribution(package).version
        print(f"{package} {version}: {len(models) - len(lacking)} of {len(models)} have a row")
        open_items += len(lacking) + (not models)
    return open_items


if __name__ == "__main__":
    print(f"litellm {distribution('litellm').version}")
    sys.exit(1 if audit_catalog() + audit_pi_ai(sys.argv[1]) + audit_sdks() else 0)
