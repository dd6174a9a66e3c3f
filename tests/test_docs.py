"""Every example in the README and docs/ runs, and the pages that list things are complete."""

import doctest
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from attrs import fields
from support import USER
from tools import tables

import llm_effort
from llm_effort import command, testing
from llm_effort._apis import APIS, REPAIRS
from llm_effort._apis.conditions import CONDITIONS
from llm_effort._base.notes import Code
from llm_effort._registry.providers import PROVIDER_TYPES
from llm_effort._registry.rows import ROW_TYPES
from llm_effort._translate.rules import RULES

ROOT = Path(__file__).parents[1]
DOCS, EXAMPLES = ROOT / "docs", ROOT / "docs" / "examples"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]


def read(path):
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run(page, server, sdk_environment, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    names, calls = {"__name__": "example"}, 0
    for kind, code in re.findall(r"^```([\w ]+)\n(.*?)^```", read(page), re.M | re.S):
        if kind == "pycon":
            test = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
            assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
            names = test.globs
        elif kind == "python":
            exec(code, names)
            calls += len(re.findall(r"client\.[\w.]*(?:create|content|converse|chat)\(", code))
        elif kind == "python proxy":  # `nox -s proxy` runs it inside LiteLLM's proxy.
            compile(code, page.name, "exec")
        elif kind == "toml":
            Path("models.toml").write_text(code, encoding="utf-8")
        else:
            assert code.endswith("quickstart.py\n") or code in read(ROOT / ".ci" / "run")
    assert len(server.received) == calls


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", read(target).lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
    assert page.parent == ROOT or f"docs/{page.name}" in read(ROOT / "README.md")


def test_the_generated_pages_are_current():
    for path, text in tables.pages().items():
        assert read(path) == text, "run `nox -s table`"


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("terms.md", APIS),
        ("conflicts.md", REPAIRS),
        ("row-fields.md", [*ROW_TYPES, *CONDITIONS]),
        ("seeing.md", [*Code, *(f.name for f in fields(llm_effort.Outcome))]),
        ("architecture.md", [rule.__name__ for rule in RULES]),
        ("adding-a-host.md", [*PROVIDER_TYPES, *(f.name for f in fields(llm_effort.Format))]),
        ("effort-command.md", command.__all__),
        ("testing.md", testing.__all__),
        ("api.md", llm_effort.__all__),
    ],
)
def test_a_reference_page_names_everything(page, names):
    assert [name for name in names if f"`{name}" not in read(DOCS / page)] == []


def example(name, *args, typed="", **env):
    env = {**os.environ, "AGENT_API_KEY": "", "AGENT_EFFORT": "", "PYTHONUTF8": "1", **env}
    program = [sys.executable, EXAMPLES / name, *args]
    return subprocess.check_output(
        program, input=typed, encoding="utf-8", errors="replace", env=env
    )


def test_the_quickstart():
    printed = example("quickstart.py")
    assert "set thinking.budget_tokens = 12000" in printed
    assert "deepseek-flash (deepseek, openai-chat): xhigh → max" in printed


def test_the_examples_survive_a_console_without_arrows(tmp_path):
    console = {"PYTHONIOENCODING": "cp1252"}
    assert "xhigh ? max" in example("quickstart.py", **console)
    typed = "/model o3\n/effort max\n"
    assert "max ? high" in example("agent.py", tmp_path / "s.json", typed=typed, **console)


def test_the_agent_keeps_its_setting_across_models_and_restarts(tmp_path):
    settings = tmp_path / "settings.json"
    first = example("agent.py", settings, typed="/effort max\n/model z-ai/glm-5.3\n/quit\nHi\n")
    assert first.splitlines() == [
        "Reasoning effort set to max.",
        "z-ai/glm-5.3 · max",
    ]
    assert json.loads(example("agent.py", settings, typed="Hi\n")) == {
        "model": "z-ai/glm-5.3",
        "messages": [USER],
        "reasoning": {"effort": "max"},
    }
    assert "* max" in example("agent.py", settings, typed="/effort\n/effort default\n")
    assert json.loads(read(settings)) == {"model": {"name": "z-ai/glm-5.3"}}


def test_the_agent_only_appends_to_its_request_when_the_effort_changes(tmp_path):
    typed = "Hi\n/effort low\nHi\n"
    printed = example("agent.py", tmp_path / "s.json", typed=typed, AGENT_EFFORT="high")
    first, second = map(json.loads, re.findall(r"(?ms)^\{.*?^\}", printed))
    turn = {
        "role": "system",
        "content": "",
        "configuration_update": {"reasoning": {"effort": "low"}},
    }
    assert first["reasoning"] == {"effort": "high"}
    assert second == {**first, "messages": [*first["messages"], turn, USER]}


def test_the_agent_sends_when_it_has_a_key(tmp_path, server):
    env = {"AGENT_API_KEY": "dummy", "AGENT_BASE_URL": server.url}
    printed = example("agent.py", tmp_path / "s.json", typed="Hi\n/effort off\nAgain\n", **env)
    reply = ["Hm, 3x17", "(7 reasoning tokens)", "51"]
    assert printed.splitlines() == [*reply, "Reasoning effort set to off.", *reply]
    assert server.last(without="messages") == {
        "model": "openai/gpt-6-sol",
        "stream": True,
        "stream_options": {"include_usage": True},
        "reasoning_effort": "none",
    }
