"""The SDKs' own result types survive a translation. `nox -s users` checks this."""

from typing import assert_type

import anthropic
import httpx2
import openai
from anthropic.types import Message
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from openai.types.chat import ChatCompletion
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming

from llm_effort import translate_kwargs
from llm_effort.clients import attach
from llm_effort.http import EffortTransport


def chat(client: openai.OpenAI, kwargs: CompletionCreateParamsNonStreaming) -> None:
    answer = client.chat.completions.create(
        **translate_kwargs(kwargs, "o3", "low", provider=client)
    )
    assert_type(answer, ChatCompletion)
    client.chat.completions.create(**translate_kwargs({"model": "o3"}, "o3", "low"))
    attach(client, "high", on_request=print).detach()
    httpx2.Client(transport=EffortTransport("low", httpx2.HTTPTransport()))


def messages(client: anthropic.Anthropic, kwargs: MessageCreateParamsNonStreaming) -> None:
    assert_type(client.messages.create(**translate_kwargs(kwargs, "claude-opus-5", "low")), Message)
