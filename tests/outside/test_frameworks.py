"""The recipes of docs/frameworks.md, against a loopback server: `nox -s frameworks`."""

import asyncio
import re
from pathlib import Path

import pytest

# The frameworks leave clients and event loops open, and warn of their own deprecations.
pytestmark = pytest.mark.filterwarnings("ignore", "error::llm_effort.EffortWarning")

PAGE = Path(__file__).parents[2] / "docs" / "frameworks.md"
START, LANGCHAIN, AGENTS, PYDANTIC_AI = re.findall(
    r"(?ms)^```python\n(.*?)^```", PAGE.read_text("utf-8")
)
TEXT = {"text": "51", "annotations": []}
REPLY = {"id": "1", "type": "message", "role": "assistant", "status": "completed"}


@pytest.fixture
def recipe(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "true")
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    monkeypatch.setenv("LANGCHAIN_TRACING_V2", "false")

    def run(code):
        names = {}
        exec(START + code, names)
        return names

    return run


@pytest.fixture(params=[False, True], ids=["sync", "async"])
def ask(request):
    def call(sync, other, *arguments):
        return asyncio.run(other(*arguments)) if request.param else sync(*arguments)

    return call


def test_langchain(recipe, ask, server):
    model = recipe(LANGCHAIN)["chat_model"].bind(temperature=0.3)
    assert ask(model.invoke, model.ainvoke, "Hi").content == "51"
    assert server.last()["reasoning_effort"] == "high"
    assert "temperature" not in server.last()


def test_the_openai_agents_sdk(recipe, ask, server):
    server.reply = {"id": "1", "output": [{**REPLY, "content": [{"type": "output_text", **TEXT}]}]}
    names = recipe(AGENTS)
    runner = names["agents"].Runner
    assert ask(runner.run_sync, runner.run, names["assistant"], "Hi").final_output == "51"
    assert server.last()["reasoning"]["effort"] == "high"


def test_pydantic_ai(recipe, ask, server):
    choice = {**server.reply["choices"][0], "index": 0, "finish_reason": "stop"}
    server.reply = {
        "id": "1",
        "object": "chat.completion",
        "model": "m",
        "created": 1,
        "choices": [choice],
    }
    agent = recipe(PYDANTIC_AI)["agent"]
    assert ask(agent.run_sync, agent.run, "Hi").output == "51"
    assert server.last()["reasoning_effort"] == "high"
