"""What can be attached, which instruction wins, and how a link ends."""

import asyncio
import io
import subprocess
import sys
import threading
import types

import anthropic
import boto3
import httpx2
import openai
import pytest
from google import genai
from mock_host import ANYWHERE, GPT, Host
from sdks import CLAUDE, INVOKED, ON_BEDROCK, SDKS
from support import CHAT, MESSAGES, USER, flat, level

from llm_effort import ArgumentError, EffortWarning, Registry, StrictError, register_model
from llm_effort.clients import attach, effort
from llm_effort.http import EffortTransport

quiet = pytest.mark.filterwarnings("ignore::llm_effort.EffortWarning")


@pytest.fixture
def client(server):
    with openai.OpenAI(api_key="dummy", base_url=server.url) as made:
        yield made


def sent(client, server, **fields):
    client.chat.completions.create(**GPT, **fields)
    return server.last().get("reasoning_effort")


def test_a_block_beats_the_requests_own_effort_which_beats_the_attached_tier():
    host, own = Host("high"), {**GPT, **flat("low")}
    with pytest.warns(EffortWarning, match="attached high.*override=True") as caught:
        assert host.efforts(own) == ["low"]
    assert caught[0].filename.endswith("mock_host.py")
    assert (host.efforts(own), host.efforts()) == (["low"], ["high"])  # It warns only once.
    with effort("xhigh"):
        assert host.efforts(own) == ["xhigh"]
        with effort("default"):
            assert (host.efforts(own), host.efforts()) == (["low"], [None])
    assert Host("high", override=True).efforts(own) == ["high"]
    assert Host("high", override=False).efforts(own) == ["low"]
    assert Host("low").efforts(own) == ["low"]  # Nothing is beaten, so there is no warning.


@quiet
def test_a_ceiling_beats_all_three():
    host = Host("high", ceiling="medium")
    assert host.efforts() == host.efforts({**GPT, **flat("xhigh")}) == ["medium"]
    with effort("max"):
        assert host.efforts() == ["medium"]


@quiet
def test_a_bare_switch_takes_the_attached_tier_but_beats_off():
    body = {"model": "claude-opus-5", **MESSAGES, "thinking": {"type": "adaptive"}}
    url = "https://api.anthropic.com/v1/messages"
    assert Host("max").post(body, url) == [body | level("max")]
    assert Host("off").post(body, url) == [body]


def test_a_block_holds_only_in_its_own_task_or_thread():
    host = Host("high")

    async def at(tier):
        with effort(tier):
            await asyncio.sleep(0)
            return host.efforts()

    async def both():
        return await asyncio.gather(at("low"), at("medium"))

    assert asyncio.run(both()) == [["low"], ["medium"]]
    thread = threading.Thread(target=host.post)
    with effort("low"):
        thread.start()
        thread.join()
    assert host.seen[-1].body["reasoning_effort"] == "high"


def test_the_tier_and_the_default_registry_are_read_for_each_request():
    host = Host(iter(["low", "off"]).__next__)
    assert (host.efforts(), host.efforts()) == (["low"], ["none"])
    host.link.tier = "X-High"
    assert host.efforts() == ["xhigh"]
    register_model("gpt-5.5", spellings={"xhigh": "ultra"})
    assert host.efforts() == ["ultra"]
    assert host.link.registry is Registry.default()


def test_copies_stay_attached_until_the_link_ends(client, server):
    before = {*vars(client)}
    with attach(client, "high") as link:
        copy = client.with_options(timeout=5).copy()
        link.tier = "low"
        assert sent(copy, server) == "low"
    assert {*vars(client)} == before
    assert (sent(client, server), sent(copy, server)) == (None, None)
    link.detach()


def test_the_nearest_attachment_translates_and_no_other(server):
    seen = []
    transport = EffortTransport(lambda: seen.append("transport") or "xhigh", httpx2.HTTPTransport())
    http = httpx2.Client(transport=transport)
    with openai.OpenAI(api_key="dummy", base_url=server.url, http_client=http) as client:
        targets = [(httpx2, "low"), (http, "medium"), (openai, "high"), (client, "off"), (client, "low")]  # fmt: skip
        links = [attach(t, tier, override=True, on_request=seen.append) for t, tier in targets]
        efforts = []
        for link in reversed(links):
            efforts.append(sent(client, server))
            link.detach()
        efforts.append(sent(client, server))
    assert efforts == ["low", "none", "high", "medium", "low", "xhigh"]
    assert len(seen) == 6


def test_a_request_that_a_hook_makes_meanwhile_is_translated_too(server):
    inner = Host("low")
    http = httpx2.Client(event_hooks={"request": [lambda request: inner.post()]})
    with openai.OpenAI(api_key="dummy", base_url=server.url, http_client=http) as client:
        attach(client, "high")
        assert sent(client, server) == "high"
    assert inner.seen[0].body["reasoning_effort"] == "low"


def test_another_wrapper_is_neither_skipped_nor_removed(client, server):
    calls = []

    def wrap():
        inner = client.request
        client.request = lambda *args, **kwargs: calls.append(1) or inner(*args, **kwargs)
        return client.request

    under = wrap()
    with attach(client, "low"):
        assert sent(client, server) == "low"
    assert client.request is under
    with attach(client, "low"):
        over = wrap()
        assert sent(client.copy(), server) == "low"
    assert (client.request, sent(client, server), len(calls)) == (over, None, 3)


@pytest.mark.parametrize(
    ("target", "name"), [("openai", "a str"), (sys, "sys"), (openai.OpenAI, "OpenAI"), (None, "a NoneType")]
)  # fmt: skip
def test_anything_else_raises_and_names_what_works(target, name):
    with pytest.raises(ArgumentError, match=f"^cannot attach to {name}; .*openai.*boto3.*httpx"):
        attach(target, "high")


def test_a_version_without_the_place_raises_before_anything_is_changed(monkeypatch):
    module = types.SimpleNamespace(SyncAPIClient=type("Sync", (), {"request": lambda: None}))
    monkeypatch.setitem(sys.modules, "acme._base_client", module)
    with pytest.raises(ArgumentError, match=r"this version of acme .*AsyncAPIClient.*openai"):
        attach(types.ModuleType("acme"), "high")
    assert not hasattr(module.SyncAPIClient.request, "effort_hook")


@pytest.mark.parametrize(
    "bad",
    [{"tier": "hgih"}, {"ceiling": "off"}, {"provider": "zia"}, {"registry": 1}, {"override": "no"}, {"on_request": 1}],
)  # fmt: skip
def test_a_bad_argument_raises_at_once(client, bad):
    with pytest.raises(ArgumentError, match=next(iter(bad))):
        attach(client, **bad)
    assert "request" not in vars(client)


def test_strict_raises_before_anything_is_sent():
    host = Host("max", strict=True)
    with pytest.raises(StrictError, match="max → xhigh"):
        host.post()
    with pytest.raises(StrictError, match="sent as it is: it is signed"):
        host.post({**GPT, "model": "o3"}, headers={"authorization": "AWS4-HMAC-SHA256 x"})
    assert host.requests == host.seen == []


@quiet
def test_an_unknown_model_gets_the_setting_in_the_plain_field():
    body = {"model": "acme-1", **CHAT}
    assert [Host(s).efforts(body, ANYWHERE) for s in ("xhigh", False, None)] == [["xhigh"], ["none"], [None]]  # fmt: skip


def test_extra_body_sentinels_and_generators_are_sent_as_the_sdk_would(client, server):
    attach(client, "low", override=True)
    extra = {"reasoning_effort": "high", "mine": 1, "seed": openai.omit}
    client.chat.completions.create(model="o3", messages=iter([USER]), seed=1, extra_body=extra)
    assert server.last() == {"model": "o3", **CHAT, "mine": 1, **flat("low")}


@quiet
def test_a_resend_still_has_what_a_deep_generator_gave(server):
    block = {"type": "text", "text": "Hi"}
    server.refuse("adaptive")
    with anthropic.Anthropic(api_key="dummy", base_url=server.url) as claude:
        attach(claude, "high")
        turns = [{"role": "user", "content": (each for each in [block])}]
        claude.messages.create(model="claude-opus-5", max_tokens=9000, messages=turns)
    assert [body["messages"][0]["content"] for body in server.bodies] == [[block], [block]]


def test_requests_for_no_model_pass_every_adapter_untouched(client, server):
    google = SDKS["gemini"].client(server.url)
    s3 = boto3.client("s3", "us-east-1", endpoint_url=server.url, aws_access_key_id="dummy", aws_secret_access_key="dummy")  # fmt: skip
    with attach(openai, "low", strict=True), attach(genai, "low"), attach(boto3, "low"), google:
        client.get("/chat/completions", cast_to=object)
        client.post("/surveys/1/responses", cast_to=object, body={**GPT, "reasoning": "Why not"})
        google.models.get(model="gemini-3.8-flash")
        s3.get_object(Bucket="b", Key="k")["Body"].read()
    with pytest.raises(ArgumentError, match="bedrock-runtime"):
        attach(s3, "low")
    s3.close()
    assert server.requests[1].body == {**GPT, "reasoning": "Why not"}
    assert len(server.requests) == 4


def test_a_body_that_the_caller_serialised_is_reported(client, server):
    attach(client, "low")
    with pytest.warns(EffortWarning, match="sent as it is: its body is not JSON that the SDK"):
        client.post("/chat/completions", cast_to=object, content=b"{}")
    assert server.received == [b"{}"]


def test_invoke_model_takes_a_file_and_signs_what_is_sent(server):
    bedrock = SDKS["invoke"].client(server.url)
    attach(bedrock, "high")
    bedrock.invoke_model(modelId=ON_BEDROCK, body=io.BytesIO(INVOKED.encode()))["body"].read()
    bedrock.close()
    assert server.last().items() >= CLAUDE.items()
    assert server.headers["authorization"].startswith("AWS4-HMAC-SHA256")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_googles_async_client_can_be_attached_alone(server):
    sdk = SDKS["async gemini"]
    client = sdk.client(server.url)
    attach(client.aio, "high")
    client.models.generate_content(model="gemini-3.8-flash", contents="Hi")
    sdk.ask(client)
    assert ["thinkingLevel" in str(body) for body in server.bodies] == [False, True]


def test_the_core_imports_no_client_and_the_clients_no_sdk():
    program = """
import sys, llm_effort
assert "llm_effort.clients" not in sys.modules
import llm_effort.clients, llm_effort.http
assert not {"openai", "anthropic", "google", "botocore", "httpx", "httpx2"} & {*sys.modules}
"""
    assert subprocess.call([sys.executable, "-c", program]) == 0
