"""Draws docs/models.md from the registry: `nox -s table`."""

from pathlib import Path

from llm_effort import EffortTier, capabilities_for, explain_request
from llm_effort._registry.builtin import builtin_rows

PAGE = Path(__file__).parents[2] / "docs" / "models.md"
INTRO = """\
# Models

What each setting sends to each row of the table, on the host and API shown, with no output cap.
A dash means that nothing is sent. Other hosts can differ: ask `capabilities_for`. Each row's
source and date are in [models.toml](../src/llm_effort/data/models.toml).
`nox -s table` writes this page.

| Model | Host, API | off | low | medium | high | xhigh | max | Patterns |
|---|---|---|---|---|---|---|---|---|
"""


def cell(model, setting):
    changes = explain_request({"stream": True}, model, setting).changes
    values = [
        str(change.after).lower() if isinstance(change.after, bool) else str(change.after)
        for change in changes
    ]
    return ", ".join(dict.fromkeys(values)) or "-"


def page():
    lines = []
    for row in builtin_rows():
        caps = capabilities_for(row.sample)
        cells = [cell(row.sample, setting) for setting in (False, *EffortTier)]
        patterns = " ".join(f"`{pattern}`" for pattern in row.pattern)
        columns = [f"`{row.sample}`", f"{caps.provider}, {caps.api}", *cells, patterns]
        lines.append(f"| {' | '.join(columns)} |\n")
    return INTRO + "".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
