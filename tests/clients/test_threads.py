"""Claude's threads keep the effort and the betas that they were created with."""

import asyncio
import json

import anthropic
import httpx2
import pytest
import replies
from mock_host import CLAUDE, Host
from support import MESSAGES, USER, at, level

from llm_effort import EffortWarning, register_model
from llm_effort.clients import attach
from llm_effort.clients._memory import Recent

TURN = {"role": "system", "content": [], **level("low")}
BETA = "mid-conversation-output-config-2026-07-01"
CREATE = {"model": "claude-opus-5", **MESSAGES, "thread": {"type": "create"}}
CALL = {"type": "tool_use", "id": "toolu_1", "name": "add", "input": {}}


def continuing(previous, **fields):
    return {**CREATE, "thread": {"type": "continue", "previous_message_id": previous}, **fields}


@pytest.fixture
def threads(server):
    """A host that refuses any change within a thread, and asks for a tool in each new one."""
    prints = {}

    def answer(request):
        body, name = request.body, f"msg_{len(server.requests)}"
        betas = {*request.headers.get("anthropic-beta", "").split(",")}
        fingerprint = prints[name] = (body.get("thinking"), body.get("output_config"), betas)
        previous = body["thread"].get("previous_message_id")
        if previous and prints[previous] != fingerprint:
            details = {"error_code": "thread_fingerprint_mismatch"}
            return 400, {"error": {"type": "invalid_request_error", "message": "No.", "details": details}}  # fmt: skip
        if body.get("stream"):
            stream = json.dumps(replies.STREAMS["anthropic-messages"])
            return 200, json.loads(stream.replace("msg_1", name))
        asking = {} if previous else {"content": [CALL], "stop_reason": "tool_use"}
        return 200, {**replies.WHOLE["anthropic-messages"], "id": name, **asking}

    server.answer = answer
    return server


def efforts(server):
    return [at(body, "output_config.effort") for body in server.bodies]


@pytest.mark.parametrize("history", [[USER], [{**TURN, **level("high")}, USER]])
@pytest.mark.parametrize("target", ["client", "httpx2"])
@pytest.mark.filterwarnings("ignore:.*last effort turn")
def test_a_new_tier_waits_for_the_tool_runners_next_thread(threads, history, target):
    @anthropic.beta_tool
    def add() -> str:
        """Adds."""
        link.tier = "low"
        return "51"

    with anthropic.Anthropic(api_key="dummy", base_url=threads.url) as claude:
        fields = {"model": "claude-opus-5", "max_tokens": 9000, "tools": [add]}
        with attach({"client": claude, "httpx2": httpx2}[target], "high") as link:
            claude.beta.messages.tool_runner(**fields, messages=history).until_done()
            claude.beta.messages.tool_runner(**fields, messages=[USER]).until_done()
    assert efforts(threads) == ["high", "high", "low", "low"]


@pytest.mark.parametrize("kind", ["stream", "async stream", "raw"])
def test_interleaved_threads_are_told_apart_by_their_responses(threads, kind):
    async def stream_async(fields):
        async with anthropic.AsyncAnthropic(api_key="dummy", base_url=threads.url) as claude:
            return [event async for event in await claude.beta.messages.create(**fields, stream=True)]  # fmt: skip

    def send(body):
        fields = {**body, "max_tokens": 9000}
        if kind == "async stream":
            return asyncio.run(stream_async(fields))
        with anthropic.Anthropic(api_key="dummy", base_url=threads.url) as claude:
            if kind == "raw":
                return claude.beta.messages.with_raw_response.create(**fields).parse()
            return [*claude.beta.messages.create(**fields, stream=True)]

    with attach(anthropic, "high") as link:
        send(CREATE)
        link.tier = "low"
        for body in (CREATE, continuing("msg_1"), continuing("msg_2"), continuing("msg_3")):
            send(body)
    assert efforts(threads) == ["high", "low", "high", "low", "high"]


def test_an_effort_turn_needs_a_thread_that_began_with_its_beta():
    host = Host("high")
    host.post(CREATE, CLAUDE)
    [sent] = host.post(continuing("msg_1", messages=[TURN, USER]), CLAUDE)
    assert (sent["messages"], sent["output_config"]) == ([USER], {"effort": "high"})
    assert "anthropic-beta" not in host.requests[-1].headers

    host, own = Host(), {"headers": {"anthropic-beta": f"mine, {BETA}"}}
    host.post(CREATE, CLAUDE, **own)
    body = continuing("msg_1", messages=[TURN, USER])
    assert host.post(body, CLAUDE, **own) == [body]
    assert (host.seen[-1].tier.value, host.codes) == ("low", [])


def test_a_new_ceiling_cannot_lower_a_thread_and_says_so():
    host = Host("high")
    host.post(CREATE, CLAUDE)
    register_model("claude-*", ceiling="low")
    with pytest.warns(EffortWarning, match="its thread holds it at high"):
        [sent] = host.post(continuing("msg_1"), CLAUDE)
    assert (sent["output_config"], host.seen[-1].notes[-1].code) == (
        {"effort": "high"},
        "over-ceiling",
    )


@pytest.mark.filterwarnings("ignore::llm_effort.EffortWarning")
def test_a_thread_from_before_the_link_is_found_by_one_refusal(threads):
    with httpx2.Client(base_url=threads.url) as client:
        client.post("/v1/messages", json=CREATE)
        attach(client, "high")
        for previous in ("msg_1", "msg_3"):
            assert client.post("/v1/messages", json=continuing(previous)).is_success
    assert ["output_config" in body for body in threads.bodies] == [False, True, False, False]


def test_an_answer_that_comes_in_pieces_is_read_once_it_is_whole():
    host = Host("high")
    pieces = [b'{"usage": {}', b', "id": "msg_9"}']
    host.client._transport.handler = lambda request: httpx2.Response(200, content=iter(pieces))
    with host.client.stream("POST", CLAUDE, json=CREATE) as response:
        response.read()
    host.link.tier = "low"
    host.post(continuing("msg_9"), CLAUDE)
    assert host.seen[-1].tier.value == "high"


def test_only_the_newest_threads_are_kept():
    recent = Recent(10)
    for number in range(25):
        recent.put(number, number)
    assert [*recent.values] == [*range(16, 25)]
