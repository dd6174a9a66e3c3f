"""One request and one setting, translated for six models. Nothing is sent."""

import sys

from llm_effort import explain_request

sys.stdout.reconfigure(errors="replace")  # Some consoles have no arrow.

request = {
    "messages": [{"role": "user", "content": "Why is the sky blue?"}],
    "max_tokens": 16000,
    "temperature": 0.7,
}

for model in [
    "gpt-5.5",
    "claude-opus-5-6",
    "claude-haiku-4-5",
    "gemini-3.8-flash",
    "deepseek-flash",
    "qwen3.7-max",
]:
    print(explain_request(request, model, "xhigh"), end="\n\n")
