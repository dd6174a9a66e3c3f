"""Each framework's line in docs/clients.md, with a tool, on loopback: `nox -s frameworks`."""

import asyncio
import os
import re
from pathlib import Path

import anthropic
import botocore
import httpx
import openai
import pytest
from google import genai
from support import TOOLS, USER, at

from llm_effort.clients import attach

os.environ.update(LITELLM_OFFLINE_MODE="true", LITELLM_LOCAL_MODEL_COST_MAP="True")
os.environ.update(OPENAI_AGENTS_DISABLE_TRACING="true", OTEL_SDK_DISABLED="true")
os.environ.update(LANGSMITH_TRACING="false", LANGCHAIN_TRACING_V2="false")
# The frameworks leave clients and event loops open, and warn of their own deprecations.
pytestmark = pytest.mark.filterwarnings("ignore", "error::llm_effort.EffortWarning")

PAGE = (Path(__file__).parents[2] / "docs" / "clients.md").read_text("utf-8")
LINES = dict(re.findall(r"(?m)^\| ([^,|]+).* \| `(attach\(.*\))` \|$", PAGE))
GPT, CLAUDE, GEMINI = "gpt-5.5", "claude-opus-5", "gemini-3.8-flash"
ON_BEDROCK = "us.anthropic.claude-opus-5"
# Where each host reads the level, and the tools.
PLACES = {
    "OpenAI": ("reasoning.effort", "tools"),
    "Anthropic": ("output_config.effort", "tools"),
    "Google": ("generationConfig.thinkingConfig.thinkingLevel", "tools"),
    "Bedrock": ("additionalModelRequestFields.output_config.effort", "toolConfig.tools"),
}


def calc(number: int) -> int:
    """Doubles a number."""
    return 2 * number


def langchain(host, url):
    from langchain_anthropic import ChatAnthropic
    from langchain_aws import ChatBedrockConverse
    from langchain_google_genai import ChatGoogleGenerativeAI
    from langchain_openai import ChatOpenAI

    model = {
        "OpenAI": lambda: ChatOpenAI(model=GPT, use_responses_api=True),
        "Anthropic": lambda: ChatAnthropic(model=CLAUDE, max_tokens=9000, base_url=url),
        "Google": lambda: ChatGoogleGenerativeAI(model=GEMINI, base_url=url),
        "Bedrock": lambda: ChatBedrockConverse(model=ON_BEDROCK, base_url=url),
    }[host]().bind_tools([calc])
    return lambda: model.invoke("Hi"), lambda: model.ainvoke("Hi")


def pydantic_ai(host, url):
    from pydantic_ai import Agent

    prefixes = {"OpenAI": f"openai-responses:{GPT}", "Anthropic": f"anthropic:{CLAUDE}"}
    prefixes |= {"Google": f"google:{GEMINI}", "Bedrock": f"bedrock:{ON_BEDROCK}"}
    agent = Agent(prefixes[host], tools=[calc], model_settings={"max_tokens": 9000})
    return lambda: agent.run_sync("Hi"), lambda: agent.run("Hi")


def agents_sdk(host, url):
    from agents import Agent, Runner, function_tool
    from agents.models import openai_provider

    openai_provider._http_client = None  # It shares one, which is tied to an earlier test's loop.
    agent = Agent(name="Assistant", model=GPT, tools=[function_tool(calc)])
    return lambda: Runner.run_sync(agent, "Hi"), lambda: Runner.run(agent, "Hi")


def litellm(host, url):
    import litellm

    if host == "OpenAI":
        tools = [{"type": "function", **TOOLS[0]["function"]}]
        fields = {"model": f"openai/{GPT}", "input": "Hi", "tools": tools, "api_base": url}
        return lambda: litellm.responses(**fields), lambda: litellm.aresponses(**fields)
    model = {"Anthropic": f"anthropic/{CLAUDE}", "Google": f"gemini/{GEMINI}"}[host]
    fields = {"model": model, "messages": [USER], "tools": TOOLS, "api_base": url}
    return lambda: litellm.completion(**fields), lambda: litellm.acompletion(**fields)


def strands(host, url):
    from strands import Agent, tool
    from strands.models import BedrockModel
    from strands.models.openai_responses import OpenAIResponsesModel

    model = {
        "OpenAI": lambda: OpenAIResponsesModel(model_id=GPT),
        "Bedrock": lambda: BedrockModel(model_id=ON_BEDROCK, endpoint_url=url),
    }[host]()
    agent = Agent(model=model, tools=[tool(calc)], callback_handler=None)
    return lambda: agent("Hi"), lambda: agent.invoke_async("Hi")


def llama_index(host, url):
    from llama_index.core.tools import FunctionTool
    from llama_index.llms.openai import OpenAIResponses

    model, tools = OpenAIResponses(model=GPT, api_base=url), [FunctionTool.from_defaults(calc)]
    return lambda: model.chat_with_tools(tools, "Hi"), lambda: model.achat_with_tools(tools, "Hi")


FRAMEWORKS = {
    "LangChain": langchain,
    "pydantic-ai": pydantic_ai,
    "The OpenAI Agents SDK": agents_sdk,
    "LiteLLM": litellm,
    "Strands": strands,
    "LlamaIndex": llama_index,
}


@pytest.mark.parametrize("is_async", [False, True], ids=["sync", "async"])
@pytest.mark.parametrize("stack", LINES)
def test_a_frameworks_line(stack, is_async, sdk_environment, server):
    name, _, host = stack.partition(" on ")
    host, seen = host or "OpenAI", []
    packages = {"openai": openai, "anthropic": anthropic, "genai": genai}
    with eval(LINES[stack], {**packages, "botocore": botocore, "httpx": httpx, "attach": attach}) as link:  # fmt: skip
        link.on_request = seen.append
        call, call_async = FRAMEWORKS[name](host, server.url)
        asyncio.run(call_async()) if is_async else call()
    level, tools = (at(server.last(), path) for path in PLACES[host])
    assert (level.lower(), len(tools), len(seen)) == ("high", 1, len(server.requests))


def test_the_agents_sdk_needs_override(sdk_environment, server):
    with attach(openai, "high"), pytest.warns(match="override=True"):
        agents_sdk("OpenAI", server.url)[0]()
    assert server.last()["reasoning"]["effort"] != "high"


def test_litellm_signs_bedrocks_request_first(sdk_environment, server):
    import litellm

    where = {"model": f"bedrock/converse/{ON_BEDROCK}", "aws_bedrock_runtime_endpoint": server.url}
    with attach(httpx, "high"), pytest.warns(match="it is signed"):
        litellm.completion(messages=[USER], **where)
    assert "additionalModelRequestFields" not in server.last()
