"""Each SDK's clients, pointed at a loopback server, with one model call for each."""

import asyncio
import importlib
import inspect
import json
from typing import NamedTuple

from support import CONVERSE, MESSAGES, USER, flat, level, nested

KEY = {"api_key": "dummy"}
AWS = {"aws_access_key": "dummy", "aws_secret_key": "dummy", "aws_region": "us-east-1"}
GOOGLE = {"project_id": "p", "access_token": "dummy", "region": "global"}
CLAUDE = {"thinking": {"type": "adaptive"}, **level("high")}
ON_BEDROCK = "us.anthropic.claude-opus-5"
INVOKED = json.dumps({**MESSAGES, "anthropic_version": "bedrock-2023-05-31"})


class Sdk(NamedTuple):
    package: str
    make: object  # From the package and a URL to a client.
    call: object  # From a client, and whether to stream, to an answer.
    adds: dict  # What high adds to the body.

    def client(self, url):
        return self.make(importlib.import_module(self.package), url)

    def ask(self, client, stream=False):
        """The answer, or a stream's events. The client is closed afterwards."""
        return asyncio.run(self._ask(client, stream))

    async def _ask(self, client, stream):
        try:
            answer = await _awaited(self.call(client, stream))
            if stream and hasattr(answer, "__aiter__"):
                return [event async for event in answer]
            return [*answer] if stream else answer
        finally:
            for each in (client, getattr(client, "_client", None), getattr(client, "aio", None)):
                for name in ("close", "aclose"):
                    await _awaited(getattr(each, name, lambda: None)())


async def _awaited(value):
    return await value if inspect.isawaitable(value) else value


def _class(name, **options):
    return lambda package, url: getattr(package, name)(base_url=url, **options)


def _azure(name):
    return lambda openai, url: getattr(openai, name)(azure_endpoint=url, api_version="1", **KEY)


def _google(genai, url):
    return genai.Client(**KEY, http_options={"base_url": url})


def _boto(boto3, url):
    keys = {"aws_access_key_id": "dummy", "aws_secret_access_key": "dummy"}
    return boto3.client("bedrock-runtime", "us-east-1", endpoint_url=url, **keys)


def _chat(client, stream):
    return client.chat.completions.create(model="gpt-oss-120b", messages=[USER], stream=stream)


def _responses(client, stream):
    return client.responses.create(model="gpt-5.5", input="Hi", stream=stream)


def _messages(client, stream):
    model = "claude-opus-5"
    return client.messages.create(model=model, max_tokens=9000, messages=[USER], stream=stream)


def _generate(client, stream):
    call = client.models.generate_content_stream if stream else client.models.generate_content
    return call(model="gemini-3.8-flash", contents="Hi")


def _interact(client, stream):
    return client.interactions.create(model="gemini-3.8-flash", input="Hi", stream=stream)


def _converse(client, stream):
    where = {"modelId": ON_BEDROCK, **CONVERSE}
    return client.converse_stream(**where)["stream"] if stream else client.converse(**where)


def _invoke(client, stream):
    call = client.invoke_model_with_response_stream if stream else client.invoke_model
    body = call(modelId=ON_BEDROCK, body=INVOKED)["body"]
    return body if stream else body.read()


def _post(client, stream):
    async def lines(response):
        return (await response).iter_lines()

    body = {"model": "o3", "messages": [USER], "stream": stream}
    response = client.post("/v1/chat/completions", json=body)
    return lines(response) if inspect.isawaitable(response) else response.iter_lines()


def _mistral(suffix):
    def call(client, stream):
        method = getattr(client.chat, ("stream" if stream else "complete") + suffix)
        return method(model="mistral-small-latest", messages=[USER])

    return call


def _cohere(client, stream):
    call = client.chat_stream if stream else client.chat
    return call(model="command-a-reasoning-08-2025", messages=[USER])


def _ollama(client, stream):
    return client.chat(model="gpt-oss:20b", messages=[USER], stream=stream)


def _own_httpx(name, kind):
    """Cohere's default async client leaves a session open."""

    def make(cohere, url):
        http = getattr(importlib.import_module("httpx"), kind)()
        client = getattr(cohere, name)(base_url=url, httpx_client=http, **KEY)
        client._client = http
        return client

    return make


LEVEL = {"generationConfig": {"thinkingConfig": {"thinkingLevel": "HIGH"}}}
INTERACTION = {"generation_config": {"thinking_level": "high"}}
# fmt: off
SDKS = {
    "gemini": Sdk("google.genai", _google, _generate, LEVEL),
    "async gemini": Sdk("google.genai", _google, lambda client, stream: _generate(client.aio, stream), LEVEL),
    "interactions": Sdk("google.genai", _google, _interact, INTERACTION),
    "async interactions": Sdk("google.genai", _google, lambda client, stream: _interact(client.aio, stream), INTERACTION),
    "converse": Sdk("boto3", _boto, _converse, {"additionalModelRequestFields": CLAUDE}),
    "invoke": Sdk("boto3", _boto, _invoke, CLAUDE),
    "mistral": Sdk("mistralai.client", lambda m, url: m.Mistral(server_url=url, **KEY), _mistral(""), flat("high")),
    "async mistral": Sdk("mistralai.client", lambda m, url: m.Mistral(server_url=url, **KEY), _mistral("_async"), flat("high")),
}
for mode, kind in (("", ""), ("async ", "Async")):
    SDKS |= {
        f"{mode}chat": Sdk("openai", _class(f"{kind}OpenAI", **KEY), _chat, flat("high")),
        f"{mode}responses": Sdk("openai", _class(f"{kind}OpenAI", **KEY), _responses, nested("high")),
        f"{mode}azure": Sdk("openai", _azure(f"{kind}AzureOpenAI"), _chat, flat("high")),
        f"{mode}groq": Sdk("groq", _class(f"{kind}Groq", **KEY), _chat, flat("high")),
        f"{mode}messages": Sdk("anthropic", _class(f"{kind}Anthropic", **KEY), _messages, CLAUDE),
        f"{mode}claude on bedrock": Sdk("anthropic", _class(f"{kind}AnthropicBedrock", **AWS), _messages, CLAUDE),
        f"{mode}claude on mantle": Sdk("anthropic", _class(f"{kind}AnthropicBedrockMantle", **AWS), _messages, CLAUDE),
        f"{mode}claude on aws": Sdk("anthropic", _class(f"{kind}AnthropicAWS", **AWS, workspace_id="w"), _messages, CLAUDE),
        f"{mode}claude on vertex": Sdk("anthropic", _class(f"{kind}AnthropicVertex", **GOOGLE), _messages, CLAUDE),
        f"{mode}claude on google": Sdk("anthropic", _class(f"{kind}AnthropicGoogleCloud", skip_auth=True), _messages, CLAUDE),
        f"{mode}claude on foundry": Sdk("anthropic", _class(f"{kind}AnthropicFoundry", **KEY), _messages, CLAUDE),
        f"{mode}httpx": Sdk("httpx", _class(f"{kind}Client"), _post, flat("high")),
        f"{mode}httpx2": Sdk("httpx2", _class(f"{kind}Client"), _post, flat("high")),
        f"{mode}cohere": Sdk("cohere", _own_httpx(f"{kind}ClientV2", f"{kind}Client"), _cohere, {"thinking": {"type": "enabled"}}),
        f"{mode}ollama": Sdk("ollama", lambda ollama, url, kind=kind: getattr(ollama, f"{kind}Client")(url), _ollama, {"think": "high"}),
    }
# fmt: on
# The package to attach for an SDK that has no adapter of its own.
SENDS_THROUGH = {"mistralai.client": "httpx2", "cohere": "httpx", "ollama": "httpx"}
