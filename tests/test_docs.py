"""Every example in the README and docs/ runs, and the pages that list things are complete."""

import doctest
import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import anthropic
import httpx2
import openai
import pytest
from support import USER
from tools import model_table

import llm_effort
from llm_effort._conditions import CONDITIONS
from llm_effort._history import REPAIRS
from llm_effort._registry.hosts import BUILTIN_HOSTS

PROVIDERS = {h.name: h for h in BUILTIN_HOSTS}
from llm_effort._rows import RowFields

ROOT = Path(__file__).parents[1]
DOCS, EXAMPLES = ROOT / "docs", ROOT / "docs" / "examples"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]


def read(path):
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_and_its_links_lead_somewhere(page, server, tmp_path, monkeypatch):
    for name in ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"):
        monkeypatch.setenv(name, server.url)
    for name in ("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "OLLAMA_HOST"):
        monkeypatch.setenv(name, server.url)
    for name in ("OPENAI_API", "ANTHROPIC_API", "GOOGLE_API", "AWS_SECRET_ACCESS"):
        monkeypatch.setenv(f"{name}_KEY", "dummy")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "dummy")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    monkeypatch.syspath_prepend(EXAMPLES)
    monkeypatch.chdir(tmp_path)

    names, calls = {}, 0
    for kind, code in re.findall(r"^```(\w+)\n(.*?)^```", read(page), re.M | re.S):
        if kind == "pycon":
            test = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
            assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
            names = test.globs
        elif kind == "python":
            exec(code, names)
            calls += len(re.findall(r"client\.[\w.]*(?:create|content|converse|chat)\(", code))
        elif kind == "toml":
            Path("models.toml").write_text(code, encoding="utf-8")
        else:
            assert code.endswith("quickstart.py\n") or code in read(ROOT / ".ci" / "run")
    assert len(server.received) == calls
    for link in re.findall(r"\]\(([^)#]+)", read(page)):
        assert (page.parent / link).exists()


def test_the_model_table_is_current():
    assert read(model_table.PAGE) == model_table.page(), "run `nox -s table`"


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("providers.md", [*PROVIDERS, *REPAIRS]),
        ("adding-a-model.md", [*RowFields.__annotations__, *CONDITIONS]),
        ("api.md", llm_effort.__all__),
    ],
)
def test_a_reference_page_names_everything(page, names):
    assert [name for name in names if f"`{name}" not in read(DOCS / page)] == []


def example(name, *args, typed="", **env):
    env = {**os.environ, "AGENT_API_KEY": "", "PYTHONUTF8": "1", **env}
    command = [sys.executable, EXAMPLES / name, *args]
    return subprocess.check_output(command, input=typed, encoding="utf-8", env=env)


def test_the_quickstart():
    printed = example("quickstart.py")
    assert "set thinking.budget_tokens = 12000" in printed
    assert "deepseek-flash (deepseek, openai-chat): xhigh → max" in printed


def test_the_agent_keeps_its_setting_across_models_and_restarts(tmp_path):
    settings = tmp_path / "settings.json"
    first = example("agent.py", settings, typed="/effort max\n/model z-ai/glm-5.3\n/quit\nHi\n")
    assert first.splitlines() == [
        "Reasoning effort set to max (max → xhigh on this model).",
        "z-ai/glm-5.3 · max",
    ]
    assert json.loads(example("agent.py", settings, typed="Hi\n")) == {
        "model": "z-ai/glm-5.3",
        "messages": [USER],
        "reasoning": {"effort": "max"},
    }
    assert "* max" in example("agent.py", settings, typed="/effort\n")


def test_the_agent_sends_when_it_has_a_key(tmp_path, server):
    env = {"AGENT_API_KEY": "dummy", "AGENT_BASE_URL": server.url}
    printed = example("agent.py", tmp_path / "s.json", typed="/effort low\nHi\nAgain\n", **env)
    assert printed.splitlines()[1:] == ["51", "51"]
    assert server.last(without="messages") == {"model": "openai/gpt-5.5", "reasoning_effort": "low"}


def test_the_transport_translates_each_clients_requests(server):
    transport = runpy.run_path(str(EXAMPLES / "transport.py"))["EffortTransport"]

    def client(kind):
        http = httpx2.Client(transport=transport("low"))
        return kind(api_key="dummy", base_url=server.url, http_client=http)

    with client(openai.OpenAI) as gpt, client(anthropic.Anthropic) as claude:
        gpt.responses.create(model="o3", input="Hi", temperature=0)
        assert server.last() == {"model": "o3", "input": "Hi", "reasoning": {"effort": "low"}}
        claude.messages.create(model="claude-opus-5", max_tokens=9, messages=[USER])
        assert server.last()["output_config"] == {"effort": "low"}
        gpt.post("/embeddings", body={"model": "o3"}, cast_to=object)
        assert server.last() == {"model": "o3"}
