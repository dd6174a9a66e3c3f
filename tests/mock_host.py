"""An attached httpx2 client on a mock host, for what all adapters share."""

import json

import httpx2
from support import CHAT

from llm_effort.clients import attach

OPENAI = "https://api.openai.com/v1/chat/completions"
CLAUDE = "https://api.anthropic.com/v1/messages"
GATEWAY = "https://openrouter.ai/api/v1/chat/completions"
ANYWHERE = "https://llm.example/v1/chat/completions"
GPT = {"model": "gpt-5.5", **CHAT}
LEVELS = "Unsupported value: 'reasoning_effort' does not support 'xhigh' with this model. Supported values are: 'low', 'medium', and 'high'."


class Host:
    """`judge` gives the error for a body, as text or with its status, or None to accept it."""

    def __init__(self, tier=None, judge=lambda body: None, **options):
        self.judge, self.requests, self.seen = judge, [], []
        self.client = httpx2.Client(transport=httpx2.MockTransport(self.answer), trust_env=False)
        self.link = attach(self.client, tier, on_request=self.seen.append, **options)

    def answer(self, request):
        self.requests.append(request)
        error = self.judge(json.loads(request.content))
        if error is None:
            return httpx2.Response(200, json={"id": f"msg_{len(self.requests)}"})
        status, message = (400, error) if isinstance(error, str) else error
        return httpx2.Response(status, json={"error": {"message": message}})

    def post(self, body=GPT, url=OPENAI, **options):
        """The bodies that one call sent. Its response is left in `response`."""
        start = len(self.requests)
        self.response = self.client.post(url, json=body, **options)
        return [json.loads(request.content) for request in self.requests[start:]]

    def efforts(self, body=GPT, url=OPENAI):
        return [sent.get("reasoning_effort") for sent in self.post(body, url)]

    @property
    def codes(self):
        """Those of the notes on the last request."""
        return [note.code for note in self.seen[-1].notes]


def refusing(text, message="No."):
    return lambda body: message if text in json.dumps(body) else None
