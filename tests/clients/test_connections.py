"""A client's connections stay its own. Each scenario runs plain and attached, on real servers."""

import asyncio
import gc
import logging
import os
import ssl
import weakref

import httpx2
import loopback
import openai
import pytest
import trustme
from support import USER

from llm_effort.clients import attach


@pytest.fixture(params=[None, "high"], ids=["plain", "attached"])
def client_for(request, server):
    """Makes clients. Afterwards, every request must show the effort if they were attached."""

    def make(url=server.url, kind=openai.OpenAI, **options):
        client = kind(api_key="dummy", base_url=url, max_retries=0, **options)
        if request.param:
            attach(client, request.param)
        return client

    yield make
    assert {body.get("reasoning_effort") for body in server.bodies} <= {request.param}


def ask(client, text="Hi"):
    return client.chat.completions.create(model="o3", messages=[{**USER, "content": text}])


def test_its_own_certificates_decide(client_for):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    with loopback.Server(tls) as secure:
        http = httpx2.Client(verify=trust, trust_env=False)
        with client_for(secure.url, http_client=http) as client:
            with pytest.raises(openai.APIConnectionError):
                ask(client)
            authority.configure_trust(trust)
            ask(client)
    assert len(secure.requests) == 1


@pytest.mark.parametrize("trust_env", [False, True])
def test_it_uses_the_environments_proxy_only_if_it_would(client_for, trust_env, monkeypatch):
    with loopback.Server() as proxy:
        for name, value in {"http_proxy": proxy.url, "no_proxy": ""}.items():
            monkeypatch.setenv(name, value)
            monkeypatch.setenv(name.upper(), value)
        with client_for(http_client=httpx2.Client(trust_env=trust_env)) as client:
            ask(client)
    assert len(proxy.requests) == trust_env


@pytest.mark.parametrize(("kept_alive", "connections"), [(1, 1), (0, 3)])
def test_its_pool_and_limits_hold(client_for, server, kept_alive, connections):
    http = httpx2.Client(limits=httpx2.Limits(max_keepalive_connections=kept_alive))
    with client_for(http_client=http) as client:
        for _ in range(3):
            ask(client)
    assert len({request.port for request in server.requests}) == connections


def test_it_offers_http2_if_it_would(client_for):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    tls.set_alpn_protocols(["h2"])
    authority.configure_trust(trust := ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    agreed = []
    with loopback.Server(tls) as secure:
        secure.finish_request = lambda peer, _: agreed.append(peer.selected_alpn_protocol())
        http = httpx2.Client(verify=trust, http2=True, trust_env=False)
        with (
            client_for(secure.url, http_client=http) as client,
            pytest.raises(openai.APIConnectionError),  # The server hangs up after the handshake.
        ):
            ask(client)
    assert agreed == ["h2"]


def test_each_event_loop_can_have_a_client(client_for, server):
    async def once():
        async with client_for(kind=openai.AsyncOpenAI) as client:
            await ask(client)

    for _ in range(3):
        asyncio.run(once())
    assert len(server.requests) == 3


def test_closing_one_client_does_not_disturb_anothers_request(client_for, server):
    first, second = client_for(), client_for()
    ask(first)
    server.answer = lambda request: first.close()
    with second:
        ask(second)
    assert len(server.requests) == 2


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_childs_client_has_a_connection_of_its_own(client_for, server):
    server.answer = lambda request: (200, {"id": request.body["messages"][0]["content"]})
    with client_for() as parents:
        ask(parents)
        if (child := os.fork()) == 0:
            try:
                os._exit(ask(client_for(), "child").id != "child")
            finally:
                os._exit(2)
        assert os.waitpid(child, 0)[1] == 0
        assert ask(parents, "parent").id == "parent"
    first, childs, last = (request.port for request in server.requests)
    assert first == last != childs


def test_its_retries_and_hooks_run_as_they_would(client_for, server):
    hooked, statuses = [], iter([(429, {}), None])
    server.answer = lambda request: next(statuses)
    http = httpx2.Client(event_hooks={"request": [lambda request: hooked.append(request.content)]})
    with client_for(http_client=http) as client:
        retrying = client.with_options(max_retries=1)
        retrying._calculate_retry_timeout = lambda *args, **kwargs: 0
        ask(retrying)
    assert hooked == server.received == [hooked[0]] * 2


def test_a_link_keeps_no_client_alive_and_logs_nothing(server, caplog):
    client = openai.OpenAI(api_key="dummy", base_url=server.url)
    link, alive = attach(client, "low"), weakref.ref(client)
    with caplog.at_level(logging.DEBUG, "llm_effort"), client:
        ask(client)
    del client
    gc.collect()
    assert (alive(), link.tier.value, caplog.records) == (None, "low", [])
