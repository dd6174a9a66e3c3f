import gc
import os

import loopback
import pytest
from hypothesis import HealthCheck, settings

from llm_effort import Registry
from llm_effort._registry.registry import Default

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
gc.set_threshold(50_000)  # A tenth of the run would otherwise go on walking the SDKs' types.

_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=100, derandomize=True, **_COMMON)
settings.register_profile("thorough", max_examples=3000, **_COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def _builtin_rows_only():
    """Undo `register_model`. The caches stay warm, so that a wrong one fails other tests."""
    yield
    Default.registry = Registry.builtin()


@pytest.fixture(autouse=True, scope="session")
def _loopback_only():
    """Some SDKs and frameworks ignore a base URL, so no other address can be reached."""
    with loopback.guard():
        yield


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with loopback.Server() as running:
        yield running


@pytest.fixture
def sdk_environment(server, monkeypatch):
    """Point every SDK that reads the environment at the server, with dummy keys."""
    for name in ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"):
        monkeypatch.setenv(name, server.url)
    for name in ("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "OLLAMA_HOST"):
        monkeypatch.setenv(name, server.url)
    for name in ("OPENAI_API", "ANTHROPIC_API", "GOOGLE_API", "GEMINI_API", "AWS_SECRET_ACCESS"):
        monkeypatch.setenv(f"{name}_KEY", "dummy")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "dummy")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
