"""Small promises of the adapters: what they pass on, what they report and what they remember."""

import gzip
import json
import warnings

import anthropic
import httpx2
import openai
import pytest
from mock_host import ANYWHERE, CLAUDE, GPT, LEVELS, OPENAI, Host, refusing
from openai._models import FinalRequestOptions
from sdks import CLAUDE as ADAPTIVE
from sdks import ON_BEDROCK, SDKS
from support import CHAT, CONVERSE, GEMINI, MESSAGES, budget, config, flat, level, nested

from llm_effort import EffortTier, Registry
from llm_effort.clients import attach
from llm_effort.clients._memory import Recent

quiet = pytest.mark.filterwarnings("ignore::llm_effort.EffortWarning")
LOW, HIGH = EffortTier.LOW, EffortTier.HIGH
HAIKU = {"model": "claude-haiku-4-5", **MESSAGES}


@pytest.fixture
def client(server):
    with openai.OpenAI(api_key="dummy", base_url=server.url + "/v1") as made:
        yield made


def warned(call):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        call()
    return [str(each.message) for each in caught]


def test_a_requests_own_effort_wins_with_no_listener_too(client, server):
    attach(client, "high", override=False)
    client.chat.completions.create(**GPT, **flat("low"))
    client.chat.completions.create(**GPT, extra_body=flat("medium"))
    assert server.bodies == [GPT | flat("low"), GPT | flat("medium")]


@quiet
@pytest.mark.parametrize("own", [budget(2000), {"thinking": {"type": "disabled"}}])
def test_a_budget_or_off_is_an_effort_of_the_requests_own(own):
    assert Host("high").post(HAIKU | own, CLAUDE) == [HAIKU | own]


@quiet
def test_headers_and_options_survive_an_added_beta(server):
    turn = {"role": "system", "content": [], **level("low")}
    headers = {"Anthropic-Beta": "mine-1"}
    with anthropic.Anthropic(api_key="dummy", base_url=server.url, default_headers=headers) as one:
        attach(one, "high", provider="anthropic", override=True)
        one.messages.create(
            model="claude-opus-5-6",
            max_tokens=9000,
            messages=[turn, *CHAT["messages"]],
            extra_headers={"x-mine": "1"},
            extra_body={"temperature": 0.5},
        )
    assert server.headers["x-mine"] == "1"
    assert server.headers.get_all("anthropic-beta") == [
        "mine-1,mid-conversation-output-config-2026-07-01"
    ]
    assert "temperature" not in server.last()
    assert server.last()["thinking"] == {"type": "adaptive"}


@pytest.mark.parametrize("is_detached", [False, True])
def test_a_wrapped_method_gets_every_argument(is_detached):
    client, calls = httpx2.Client(trust_env=False), []

    def send(request, *args, **kwargs):
        calls.append((json.loads(request.read()), args, kwargs))
        return httpx2.Response(200)

    client.send = send
    link = attach(client, "high")
    wrapped, request = client.send, client.build_request("POST", OPENAI, json=GPT)
    if is_detached:
        link.detach()
    wrapped(request, 1, stream=True)
    wrapped(request=request, stream=True)
    body = GPT if is_detached else GPT | flat("high")
    assert calls == [(body, (1,), {"stream": True}), (body, (), {"stream": True})]


def test_links_share_one_wrapper_and_may_end_in_any_order(client):
    first, second = attach(client, "low"), attach(client, "high")
    first.detach()
    second.detach()
    assert "request" not in vars(client)


def test_boto3s_own_method_may_be_called_with_keywords(server):
    bedrock = SDKS["converse"].client(server.url + "/")
    attach(bedrock, "high")
    parameters = {"modelId": ON_BEDROCK, **CONVERSE}
    bedrock._make_api_call(operation_name="Converse", api_params=parameters)
    bedrock.close()
    assert server.last()["additionalModelRequestFields"] == ADAPTIVE


@quiet
def test_googles_error_is_read_for_a_remedy(server):
    server.refuse("thinkingLevel", "Thinking level is not supported for this model.")
    with SDKS["gemini"].client(server.url) as google:
        attach(google, "low")
        google.models.generate_content(model="gemini-3.8-flash", contents="Hi")
    assert server.last()["generationConfig"] == config(thinkingBudget=2048)["generationConfig"]


@quiet
def test_a_compressed_error_is_read_for_a_remedy():
    efforts = []

    def answer(request):
        efforts.append(json.loads(request.content)["reasoning_effort"])
        stream = httpx2.ByteStream(gzip.compress(json.dumps({"error": LEVELS}).encode()))
        status = 400 if efforts[-1] == "xhigh" else 200
        return httpx2.Response(status, stream=stream, headers={"content-encoding": "gzip"})

    client = httpx2.Client(transport=httpx2.MockTransport(answer), trust_env=False)
    attach(client, "xhigh")
    client.send(client.build_request("POST", OPENAI, json=GPT), stream=True).close()
    assert efforts == ["xhigh", "high"]


def test_the_account_of_a_request_that_is_sent_as_it_is():
    host, signed = Host("low"), {"authorization": "HMAC x"}
    url = "https://generativelanguage.googleapis.com/v1/models/gemini-3.8-flash:generateContent"
    assert len(warned(lambda: (host.post(headers=signed), host.post(GEMINI, url, headers=signed)))) == 2  # fmt: skip
    assert [(t.model, t.provider, t.api, t.requested, t.tier, t.guess, t.changes, t.headers, t.body) for t in host.seen] == [
        ("gpt-5.5", "api.openai.com", "openai-chat", LOW, None, False, (), {}, GPT),
        ("gemini-3.8-flash", "generativelanguage.googleapis.com", "gemini", LOW, None, False, (), {}, GEMINI),
    ]  # fmt: skip


def test_the_warning_and_the_account_of_a_fallback():
    host = Host("high", refusing('"high"'), override=True)
    assert warned(lambda: host.post(GPT | flat("low") | {"temperature": 0.5})) == [
        "gpt-5.5 refused the translated request; it is sent again as you wrote it, with"
        " reasoning_effort 'high' → 'low', temperature 0.5 added"
    ]
    assert [(each.requested, each.tier) for each in host.seen] == [
        (HIGH, HIGH),
        (HIGH, LOW),
    ]


@quiet
@pytest.mark.parametrize(("status", "next_time"), [(200, ["high"]), (429, ["xhigh", "high"])])
def test_only_a_success_proves_a_lesson(status, next_time):
    answers = {"xhigh": LEVELS, "high": None if status == 200 else (status, "Slow down.")}
    host = Host("xhigh", lambda body: answers[body["reasoning_effort"]])
    assert (host.efforts(), host.efforts()) == (["xhigh", "high"], next_time)


@quiet
def test_of_two_ids_the_one_that_this_registry_knows_counts():
    url = "https://a.openai.azure.com/openai/deployments/{}/chat/completions"
    registry = Registry.builtin().with_model("mine", like="gpt-5.5")
    host = Host("max", registry=registry)
    assert host.efforts({"model": "mine", **CHAT}, url.format("o3")) == ["xhigh"]
    assert host.efforts({"model": "other", **CHAT}, url.format("o3")) == ["high"]
    assert [each.model for each in host.seen] == ["mine", "o3"]


@quiet
def test_a_list_of_models_names_the_first_and_a_number_names_none():
    host = Host("max")
    host.post({"models": ["openai/o3"], **CHAT}, "https://openrouter.ai/api/v1/chat/completions/")
    host.post({"model": 7, **CHAT}, ANYWHERE)
    assert [(t.model, t.body.get("reasoning")) for t in host.seen] == [("openai/o3", nested("high")["reasoning"]), ("unnamed", None)]  # fmt: skip


def test_the_oldest_values_make_room():
    recent = Recent(10)
    for key in (*range(10), 0):
        recent.put(key, None)
    assert [*recent.values] == [*range(1, 10), 0]
    recent.put(10, None)
    assert [*recent.values] == [*range(3, 10), 0, 10]


@pytest.mark.parametrize("headers", [None, {"x-mine": "1"}])
def test_openais_own_module_level_client(server, monkeypatch, headers):
    settings = {"api_key": "dummy", "base_url": f"{server.url}/v1/", "default_headers": headers}
    with httpx2.Client() as http:
        for name, value in {**settings, "http_client": http, "_client": None}.items():
            monkeypatch.setattr(openai, name, value)
        with attach(openai, "high"):
            openai.chat.completions.create(**GPT)
            openai.chat.completions.create(**GPT)
    assert server.bodies == [GPT | flat("high")] * 2


def test_an_sdks_own_method_may_be_called_with_keywords(client, server):
    attach(client, "high")
    options = FinalRequestOptions.construct(method="post", url="/chat/completions", json_data=GPT)
    client.request(cast_to=object, options=options)
    assert server.last() == GPT | flat("high")
