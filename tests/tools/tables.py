"""Draws docs/models.md and docs/hosts.md from the registry: `nox -s table`."""

from collections import defaultdict
from pathlib import Path

from llm_effort import EffortTier, Registry, capabilities_for, explain_request
from llm_effort._registry.builtin import builtin_rows
from llm_effort._registry.hosts import BUILTIN_HOSTS

DOCS = Path(__file__).parents[2] / "docs"
MODELS = """\
# Models

This table shows what each setting sends to one model of each built-in row, on its maker's usual API
and with no output cap. An empty cell repeats the one above, and a dash means that nothing is sent.
Other hosts can differ, so ask `capabilities_for` about yours. Each row's patterns, source and date
are in [data/models](../src/llm_effort/data/models). `nox -s table` writes this page.

| Host, API | Models | off | low | medium | high | xhigh | max |
|---|---|---|---|---|---|---|---|
"""
HOSTS = """\
# Hosts

This table shows the fields that each host gets on each of its APIs, for a model that has levels
and can be switched off. A host's first API is its usual one. Pass its name or any of its URLs as
`provider`. Some models differ from their host's usual fields; those exceptions, with each host's
source and date, are in [providers.toml](../src/llm_effort/data/providers.toml). On Bedrock's
Converse API every maker has fields of its own. A dash means that there is no such field, and off
then gives the least effort. No remote host has been called. `nox -s table` writes this page.

| Name | URLs | API | For high | For off |
|---|---|---|---|---|
"""


def shown(value):
    return str(value).lower() if isinstance(value, bool) else str(value)


def values_sent(model, setting):
    changes = explain_request({"stream": True}, model, setting).changes
    return ", ".join(dict.fromkeys(shown(change.after) for change in changes)) or "-"


def fields_sent(setting, **where):
    registry = Registry.builtin().with_model("any", tiers=["high"], off=True)
    result = explain_request({}, "any", setting, registry=registry, **where)
    changes = () if setting is False and result.tier else result.changes
    return ", ".join(f"`{change.path}={shown(change.after)}`" for change in changes) or "-"


def code(words):
    return " ".join(f"`{word}`" for word in words)


def model_rows():
    """Models that are sent the same share a line, and a place is named only where it changes."""
    samples = defaultdict(list)
    for row in builtin_rows():
        caps = capabilities_for(row.sample)
        cells = [values_sent(row.sample, setting) for setting in (False, *EffortTier)]
        samples[f"{caps.provider}, {caps.api}", *cells].append(row.sample)
    last = None
    for (place, *cells), models in samples.items():
        yield "" if place == last else place, code(models), *cells
        last = place


def host_rows():
    for host in BUILTIN_HOSTS:
        first = f"`{host.name}`", code(host.urls) or "-"
        for api in host.apis:
            yield (
                *first,
                api,
                *(fields_sent(s, provider=host.name, api=api) for s in ("high", False)),
            )
            first = "", ""


def pages():
    """Each page's path and text."""
    tables = {"models.md": (MODELS, model_rows()), "hosts.md": (HOSTS, host_rows())}
    return {
        DOCS / name: intro + "".join(f"| {' | '.join(row)} |\n" for row in rows)
        for name, (intro, rows) in tables.items()
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
