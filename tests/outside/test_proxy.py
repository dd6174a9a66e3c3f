"""LiteLLM's proxy on loopback, in front of a recording server: `nox -s proxy`."""

import json
import re
import shutil
import sys
from pathlib import Path

import httpx2
import loopback
import pytest
from programs import SETTINGS, free_port, running
from support import USER, at, send

from llm_effort import Registry
from llm_effort.clients import attach

pytestmark = pytest.mark.filterwarnings("ignore::llm_effort.EffortWarning")
PATHS = {
    "openai-chat": ("/v1/chat/completions", {"messages": [USER], "max_tokens": 64000}),
    "openai-responses": ("/v1/responses", {"input": "Hi", "max_output_tokens": 64000}),
    "anthropic-messages": ("/v1/messages", {"messages": [USER], "max_tokens": 64000}),
}
# Aliases of the kinds that admins use, each with its real id.
MODELS = {
    "smart": "openai/gpt-5.5",
    "reasoner": "openai/o3",
    "gpt-mini": "openai/gpt-5-mini",
    "cheap": "openai/gpt-4o",
    "opus": "anthropic/claude-opus-5-6",
    "claude-sonnet": "anthropic/claude-sonnet-4-6",
    "fast": "anthropic/claude-haiku-4-5",
    "bedrock-claude": "bedrock/us.anthropic.claude-sonnet-4-5-20250929-v1:0",
    "gemini-pro": "gemini/gemini-2.5-pro",
    "flash": "gemini/gemini-3-flash-preview",
    "deepseek": "deepseek/deepseek-v4-pro",
    "qwen": "dashscope/qwen3.7-max",
    "qwen-big": "dashscope/qwen3.8-max",
    "local": "hosted_vllm/Qwen/Qwen3-32B",
    "oss": "hosted_vllm/openai/gpt-oss-120b",
}
HOOK = re.search(r"```python proxy\n(.*?)```", (Path(__file__).parents[2] / "docs" / "gateways.md").read_text("utf-8"), re.S)  # fmt: skip
ENV = {"LITELLM_OFFLINE_MODE": "true", "LITELLM_LOCAL_MODEL_COST_MAP": "True", "LITELLM_TELEMETRY_DISABLED": "true"}  # fmt: skip


@pytest.fixture(scope="module")
def upstream():
    with loopback.Server() as server:
        yield server


def start(folder, upstream, **settings):
    def deployment(name, real):
        keys = {"api_key": "dummy", "api_base": upstream.url}
        if real.startswith("bedrock/"):
            keys = {"aws_bedrock_runtime_endpoint": upstream.url, "aws_region_name": "us-east-1"}
            keys |= {"aws_access_key_id": "dummy", "aws_secret_access_key": "dummy"}
        return {"model_name": name, "litellm_params": {"model": real, **keys}}

    config = {
        "model_list": [
            deployment(name, real) for alias, real in MODELS.items() for name in (alias, real)
        ],
        "router_settings": {"num_retries": 0, "disable_cooldowns": True},
        "general_settings": {"master_key": "sk-dummy"},
        "litellm_settings": settings,
    }
    (folder / "config.yaml").write_text(json.dumps(config), encoding="utf-8")
    # The proxy is another process, so it loads the guard for itself.
    (folder / "sitecustomize.py").write_text("import loopback\nkept = loopback.guard()\nkept.__enter__()\n", "utf-8")  # fmt: skip
    for module in ("loopback.py", "replies.py"):
        shutil.copy(Path(loopback.__file__).with_name(module), folder)
    port = free_port()
    command = [Path(sys.executable).with_name("litellm"), "--config", folder / "config.yaml"]
    command += ["--host", "127.0.0.1", "--port", str(port)]
    env = {**ENV, "PYTHONPATH": str(folder), "NO_PROXY": "127.0.0.1"}
    return running(command, port, "/health/liveliness", folder / "log", **env)


@pytest.fixture(scope="module")
def proxy(tmp_path_factory, upstream):
    with start(tmp_path_factory.mktemp("proxy"), upstream) as client:
        client.headers["Authorization"] = "Bearer sk-dummy"
        yield client


def arrives(proxy, upstream, api, model, body):
    """The upstream's request, or None if the proxy refused to send one."""
    count = len(upstream.requests)
    proxy.post(PATHS[api][0], json={**body, "model": model})
    return upstream.last() if len(upstream.requests) > count else None


def translated(proxy, upstream, api, model, setting, registry=None):
    body = send(PATHS[api][1], model, setting, provider="litellm", api=api, registry=registry)
    return arrives(proxy, upstream, api, model, body)


def test_with_its_catalog_an_alias_gets_what_the_real_id_does(proxy, upstream):
    registry = Registry.builtin().with_catalog(proxy.get("/model/info").json())
    cases = [(api, alias, setting) for api in PATHS for alias in MODELS for setting in SETTINGS]
    real = [
        translated(proxy, upstream, api, MODELS[alias], setting) for api, alias, setting in cases
    ]
    for name, table in (("without the catalog", None), ("with it", registry)):
        got = [translated(proxy, upstream, *case, table) for case in cases]
        right = sum(a == b and a is not None for a, b in zip(got, real, strict=True))
        print(f"\n{right} of {len(cases)} as for the real id, {name}")
    assert [case for case, body in zip(cases, real, strict=True) if body is None] == []
    assert right == len(cases)


@pytest.mark.parametrize("api", PATHS)
@pytest.mark.parametrize(
    ("alias", "path", "values"),
    [
        ("fast", "thinking.budget_tokens", [2048, 8192, 16384, 24576, 32768]),
        (
            "gemini-pro",
            "generationConfig.thinkingConfig.thinkingBudget",
            [2048, 8192, 24576, 24576, 32768],
        ),
    ],
)
def test_budgets_arrive_as_they_do_directly(proxy, upstream, api, alias, path, values):
    bodies = [translated(proxy, upstream, api, MODELS[alias], tier) for tier in SETTINGS[1:]]
    assert [at(body, path) for body in bodies] == values


@pytest.mark.parametrize("api", PATHS)
@pytest.mark.parametrize(
    ("alias", "path"),
    [("qwen", "enable_thinking"), ("local", "chat_template_kwargs.enable_thinking")],
)
def test_qwens_switch_arrives(proxy, upstream, api, alias, path):
    bodies = [
        translated(proxy, upstream, api, MODELS[alias], setting) for setting in (False, "low")
    ]
    assert [at(body, path) for body in bodies] == [False, True]


@pytest.mark.parametrize("api", PATHS)
@pytest.mark.parametrize(
    ("alias", "word"),
    [
        ("smart", "xhigh"),
        ("opus", "max"),
        ("claude-sonnet", "max"),
        ("deepseek", "max"),
        ("qwen-big", "xhigh"),
        ("flash", "high"),
        ("oss", "high"),
    ],
)
def test_a_models_highest_level_arrives(proxy, upstream, api, alias, word):
    if (alias, api) == ("qwen-big", "anthropic-messages"):
        word = "medium"  # The proxy has no way to send xhigh from there.
    assert f'"{word}"' in json.dumps(translated(proxy, upstream, api, MODELS[alias], "max"))


def test_with_no_catalog_an_alias_gets_adaptive_on_messages(proxy, upstream):
    body = translated(proxy, upstream, "anthropic-messages", "smart", "high")
    assert "high" in (at(body, "reasoning.effort"), at(body, "reasoning_effort"))
    assert translated(proxy, upstream, "anthropic-messages", "opus", "high")["thinking"] == {
        "type": "adaptive"
    }


def test_an_attached_client_tries_real_off_first(proxy, upstream):
    with httpx2.Client(base_url=proxy.base_url, headers=proxy.headers, trust_env=False) as client:
        attach(client, False, provider="litellm")
        bodies = [
            arrives(client, upstream, "openai-chat", alias, {"messages": [USER]})
            for alias in ("smart", "reasoner")
        ]
    assert [body.get("reasoning_effort") for body in bodies] == ["none", "low"]


def test_the_documented_hook_runs_inside_the_proxy(tmp_path, upstream):
    (tmp_path / "effort_hook.py").write_text(HOOK[1], encoding="utf-8")
    with start(tmp_path, upstream, callbacks=["effort_hook.hook"]) as client:
        client.headers["Authorization"] = "Bearer sk-dummy"
        for api, (_, body) in PATHS.items():
            sent = arrives(client, upstream, api, "fast", body)
            assert sent["thinking"] == {"type": "enabled", "budget_tokens": 16384}
