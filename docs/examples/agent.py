"""A terminal agent with /effort, /model, a live status line and a saved setting.

    pip install prompt_toolkit
    python agent.py [settings.json]

It prints the request that it would send. With AGENT_API_KEY set and openai installed, it sends
the request to AGENT_BASE_URL, which is OpenRouter unless you set it. AGENT_EFFORT, such as "high"
or "off", sets the effort at the start.
"""

import json
import os
import sys
import warnings
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import Completer, Completion
from prompt_toolkit.shortcuts import choice

from llm_effort import (
    EffortError,
    EffortWarning,
    command,
    effort_turns,
    read_response,
    translate_request,
)
from llm_effort.clients import attach

HOST = {
    "provider": os.environ.get("AGENT_BASE_URL", "https://openrouter.ai/api/v1"),
    "api": "openai-chat",
}


class Commands(Completer):
    """Completes the commands' names, and the words that /effort takes."""

    def get_completions(self, document, event):
        name, space, typed = document.text_before_cursor.partition(" ")
        if name == "/effort" and space:
            yield from (Completion(tier, -len(typed)) for tier in command.complete(typed))
        elif name.startswith("/") and not space:
            names = [word for word in ("/effort", "/model", "/quit") if word.startswith(name)]
            yield from (Completion(word, -len(name)) for word in names)


class Agent:
    """One conversation, with settings that are saved at each change."""

    def __init__(self, path, interactive):
        self.path, self.interactive, self.messages = path, interactive, []
        self.settings = json.loads(path.read_bytes()) if path.exists() else {}

    @property
    def model(self):
        return self.settings.get("model", {}).get("name", "openai/gpt-6-sol")

    def save(self, settings):
        self.settings = settings
        self.path.write_text(json.dumps(settings, indent=2), encoding="utf-8")

    def status(self):
        return command.status(self.settings, self.model, **HOST)

    def effort(self, argument):
        reply = command.run(argument, self.settings, self.model, **HOST)
        if reply.options and self.interactive:
            current = next((option.tier for option in reply.options if option.current), None)
            rows = [(option.tier, option.label) for option in reply.options]
            return self.effort(choice("Reasoning effort:", options=rows, default=current))
        self.save(reply.settings)
        return reply.message

    def switch(self, name):
        if name:
            self.save({**self.settings, "model": {**self.settings.get("model", {}), "name": name}})
        return self.status()

    def chat(self, text):
        request = {"model": self.model, "messages": self.messages}
        tier = command.saved_tier(self.settings)
        # Where the model allows it, a change of effort joins the history and the cache is kept.
        self.messages += effort_turns(request, self.model, tier, **HOST)
        self.messages.append({"role": "user", "content": text})
        if not (key := os.environ.get("AGENT_API_KEY")):
            return json.dumps(translate_request(request, self.model, tier, **HOST), indent=2)
        import openai

        with openai.OpenAI(api_key=key, base_url=HOST["provider"]) as client:
            attach(client, tier)
            usage = {"include_usage": True}
            answer, events = "", []
            for event in client.chat.completions.create(
                **request, stream=True, stream_options=usage
            ):
                events.append(event)
                print(read_response([event]).reasoning, end="", flush=True)
                answer += "".join(choice.delta.content or "" for choice in event.choices)
        self.messages.append({"role": "assistant", "content": answer})
        outcome = read_response(events)
        if outcome.reasoned:
            print(f"\n({outcome.reasoning_tokens or 'uncounted'} reasoning tokens)")
        return (
            "The output cap left no room for an answer."
            if outcome.cut_off and not answer
            else answer
        )

    def handle(self, line):
        name, _, argument = line.partition(" ")
        action = {"/effort": self.effort, "/model": self.switch}.get(name)
        return action(argument.strip()) if action else self.chat(line)


def prompts(agent):
    session = PromptSession("> ", completer=Commands(), bottom_toolbar=agent.status)
    try:
        while True:
            yield session.prompt()
    except EOFError, KeyboardInterrupt:
        return


def main():
    warnings.simplefilter("ignore", EffortWarning)  # The status line shows what a tier becomes.
    sys.stdout.reconfigure(errors="replace")  # Some consoles have no arrow.
    path = Path(sys.argv[1]) if sys.argv[1:] else Path.home() / ".effort-agent.json"
    agent = Agent(path, sys.stdin.isatty())
    if effort := os.environ.get("AGENT_EFFORT"):
        print(agent.effort(effort))
    for line in filter(None, map(str.strip, prompts(agent) if agent.interactive else sys.stdin)):
        if line == "/quit":
            break
        try:
            print(agent.handle(line))
        except EffortError as error:
            print(error)
        except KeyboardInterrupt:
            print("Cancelled.")


if __name__ == "__main__":
    main()
