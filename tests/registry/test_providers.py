"""The built-in hosts' own shapes, and hosts that a user adds."""

import pytest
import strategies as some
from hypothesis import given
from hypothesis import strategies as st
from support import BODIES, CALL, CHAT, TOOLS, USER, added, flat, nested, send

from llm_effort import (
    ArgumentError,
    Format,
    NoValidRequestError,
    Registry,
    capabilities_for,
    explain_request,
    register_model,
    register_provider,
)

BUILTIN = Registry.builtin()
ACME = {"level": ["acme.depth"], "on": {"acme.think": True}, "off": {"acme.think": False}}
ON, OFF = {"thinking": {"type": "enabled"}}, {"thinking": {"type": "disabled"}}


def variables(**values):
    return {"chat_template_kwargs": values}


def both(on):
    return variables(enable_thinking=on, thinking=on)


def converse(fields):
    return {"additionalModelRequestFields": fields}


# fmt: off
# provider, API, model, what `max` adds, what off adds
SHAPES = [
    ("nvidia", "openai-chat", "nvidia/nemotron-3-ultra-550b-a55b", both(True), both(False)),
    ("deepinfra", "openai-chat", "zai-org/GLM-4.6", {"reasoning": {"enabled": True}}, flat("none")),
    ("siliconflow", "openai-chat", "Qwen/Qwen3-8B", {"enable_thinking": True}, {"enable_thinking": False}),
    ("volcengine", "openai-chat", "doubao-seed-2-1-pro-260628", ON | flat("high"), OFF),
    ("volcengine", "openai-responses", "glm-4-7-251222", ON, OFF),
    ("baseten", "openai-chat", "moonshotai/Kimi-K3", flat("max"), flat("none")),
    ("novita", "openai-chat", "openai/gpt-oss-120b", flat("high"), flat("low")),
    ("sambanova", "openai-chat", "DeepSeek-V3.1", both(True), both(False)),
    ("nebius", "openai-chat", "zai-org/GLM-5.2", flat("high"), flat("low")),
    ("tencent", "openai-chat", "hy4-preview", ON | flat("high"), OFF),
    ("qianfan", "openai-chat", "qwen3-32b", {"enable_thinking": True}, {"enable_thinking": False}),
    ("qianfan", "openai-chat", "deepseek-v3.2", ON, OFF),
    ("databricks", "openai-chat", "databricks-claude-opus-4-7", {"thinking": {"type": "adaptive"}, "output_config": {"effort": "max"}}, OFF),
    ("snowflake", "openai-chat", "claude-sonnet-4-6", nested("high") | {"temperature": 1}, nested("none")),
    ("cloudflare", "openai-chat", "@cf/zai-org/glm-5.2", flat("max"), flat("none")),
    ("huggingface", "openai-chat", "zai-org/GLM-4.7", flat("high"), flat("none")),
    ("lmstudio", "openai-responses", "qwen/qwen3-8b", nested("high"), nested("none")),
    ("copilot", "openai-responses", "gpt-5.5", nested("xhigh"), nested("none")),
    ("copilot", "openai-responses", "gpt-5.2", nested("xhigh"), nested("low")),
    ("codex", "openai-responses", "gpt-6-sol", nested("max"), nested("none")),
    ("opencode-go", "openai-chat", "kimi-k3", flat("max"), flat("max")),
    ("perplexity", "openai-chat", "sonar-deep-research", flat("high"), flat("minimal")),
    ("stepfun", "anthropic-messages", "step-3.7-flash", {"output_config": {"effort": "high"}}, {"output_config": {"effort": "low"}}),
    ("meta", "openai-responses", "muse-spark-1.3", nested("max"), nested("minimal")),
    ("kilo", "openai-chat", "openai/gpt-6-sol", nested("max"), nested("none")),
    ("venice", "openai-chat", "grok-4-3", flat("high"), {"reasoning": {"enabled": False}}),
    ("http://localhost:4000", "openai-chat", "my-alias", flat("high"), flat("low")),
    ("deepseek", "openai-responses", "deepseek-flash", nested("max"), nested("none")),
    ("ollama", "anthropic-messages", "qwen3.5:4b", {"output_config": {"effort": "high"}}, OFF),
    ("bedrock", "bedrock-converse", "us.xai.grok-4.7", converse(nested("xhigh")), converse(nested("low"))),
    ("bedrock", "bedrock-converse", "qwen.qwen3-32b-v1:0", converse({"reasoning_config": "high"}), converse({"reasoning_config": "none"})),
    ("vllm", "openai-chat", "MiniMax-M3", variables(thinking_mode="enabled"), variables(thinking_mode="disabled")),
    ("vllm", "openai-chat", "tencent/Hy3", flat("high") | variables(reasoning_effort="high"), variables(reasoning_effort="no_think")),
    ("llama.cpp", "openai-chat", "Seed-OSS-36B-Instruct", variables(thinking_budget=32768), variables(thinking_budget=0)),
    ("llama.cpp", "anthropic-messages", "Qwen3.5-4B", both(True), both(False)),
]
# fmt: on


@pytest.mark.parametrize(("provider", "api", "model", "at_max", "at_off"), SHAPES)
def test_each_hosts_shape(provider, api, model, at_max, at_off):
    assert added(BODIES[api], model, "max", provider=provider, api=api) == at_max
    assert added(BODIES[api], model, False, provider=provider, api=api) == at_off


def test_a_host_that_forwards_takes_the_makers_rules():
    where = {"provider": "https://opencode.ai/zen/go/v1"}
    body = {"messages": [USER, {"role": "assistant", "tool_calls": [CALL]}, USER], "tools": TOOLS}
    assert send(body, "deepseek-flash", "low", **where)["messages"][1]["reasoning_content"] == ""
    assert added({**body, "tool_choice": "required"}, "deepseek-flash", "low", **where) == OFF
    assert "temperature" not in send({**CHAT, "temperature": 0.5}, "kimi-k3", "max", **where)


@pytest.mark.parametrize(
    ("model", "options", "left"),
    [
        ("gpt-5.4", {"mode": "pro", "summary": "auto"}, {"summary": "auto"}),
        ("gpt-5.4", {"mode": "standard"}, {"mode": "standard"}),
        ("gpt-6-sol", {"mode": "pro"}, {"mode": "pro"}),
        ("gpt-5.2", {"context": "all_turns"}, {}),
        ("gpt-5.3-codex-spark", {"summary": "auto"}, {}),
    ],
)
@pytest.mark.parametrize("tier", ["high", None])
def test_an_option_goes_only_where_the_model_refuses_it(model, options, left, tier):
    out = send({"input": "Hi", "reasoning": {"effort": "high", **options}}, model, tier)
    assert out["reasoning"] == {"effort": "high", **left}


def test_a_host_like_another():
    register_provider("corp", urls=["llm.corp.example"], like="vllm")
    where = {"provider": "https://llm.corp.example:8443/v1"}
    assert added(CHAT, "Qwen/Qwen3-8B", False, **where) == both(False)
    assert added(CHAT, "gpt-oss-20b", "low", **where) == flat("low")
    register_model("qwen3-8b", on={"corp": {"off": False}})
    assert not capabilities_for("Qwen/Qwen3-8B", **where).off
    assert capabilities_for("o3", registry=BUILTIN, **where).provider == "compatible"


@pytest.mark.parametrize("form", [ACME, Format(("acme.depth",), on=ACME["on"], off=ACME["off"])])
def test_a_host_with_a_shape_of_its_own(form):
    register_provider("acme", urls=["api.acme.example"], format=form)
    where = {"provider": "https://api.acme.example/v1"}
    out = send({**CHAT, **flat("low"), "acme": {"mine": 1}}, "gpt-5.5", "max", **where)
    assert out == {**CHAT, "acme": {"mine": 1, "think": True, "depth": "xhigh"}}
    assert added(CHAT, "unheard-of", False, **where) == {"acme": {"think": False}}
    assert send(out, "gpt-5.5", None) == {**CHAT, "acme": {"mine": 1}, **flat("xhigh")}


def test_an_entry_under_a_built_in_name_adds_to_it_and_a_users_url_wins():
    register_provider("vllm", urls=["gpu-*.corp.example", "[::1]:8000", "localhost:11434"])
    urls = ["http://gpu-7.corp.example/v1", "http://[::1]:8000", "localhost:11434", "hosted-vllm"]
    assert {capabilities_for("o3", provider=url).provider for url in urls} == {"vllm"}
    assert added(CHAT, "Qwen/Qwen3-8B", False, provider=urls[0]) == both(False)


def test_an_entry_may_hold_its_own_apis_and_exceptions_for_models():
    register_provider(
        "acme",
        ids=["acme/*"],
        apis={"openai-chat": {"format": "thinking-type", "cap": "max_tokens"}},
        models=[{"pattern": "glm-5.3", "off": True}],
    )
    assert added({**CHAT, "max_completion_tokens": 9}, "acme/glm-5.3", False) == OFF | {
        "max_tokens": 9
    }
    register_provider("plain", urls="plain.example")
    assert added(CHAT, "o3", "low", provider="plain.example") == flat("low")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"like": "vlm"}, "like: 'vlm' is not one of openai, "),
        ({"url": []}, "unknown field 'url'; use like, format, names, urls"),
        ({"urls": ["https://me:secret@[a"]}, "urls: each must be a host name or a URL"),
        ({"format": {}}, "format: it must have a level, a budget, on or off"),
        ({"format": {"level": "a b"}}, "format: level: it must be a dotted path"),
        ({"format": {"level": "messages.x"}}, "format: level: messages is the caller's"),
        ({"format": {"level": "a", "on": {"a.b": 1}}}, "format: a cannot hold both a value and"),
        ({"format": {"on": {"a": None}}}, "format: on: the value of a must be a string, a number"),
        ({"format": {"on": 1}}, "format: on: it must be a table of paths and values"),
        ({"apis": {}}, "apis: it must name at least one API"),
        ({"apis": {"chat": {}}}, "apis: 'chat' is not one of openai-chat"),
        ({"models": 1}, "models: it must be a list of rows"),
        ({"models": [{"tiers": []}]}, "models: row: pattern is missing"),
    ],
)
def test_a_bad_entry_names_itself_the_field_and_what_is_valid(fields, message):
    with pytest.raises(ArgumentError, match=f"^provider 'acme': {message}") as caught:
        register_provider("acme", **fields)
    assert "secret" not in str(caught.value)
    assert Registry.default() == BUILTIN


def test_a_url_is_no_name():
    with pytest.raises(ArgumentError, match=r"a URL goes in urls$"):
        register_provider("https://api.acme.example")


WORDS = ["level", "budget", "on", "off", "a.b", "thinking", "vllm", "openai-chat", "format", "low"]
FIELDS = ["like", "format", "urls", "names", "ids", "apis", "defaults", "models", "gateway"]
paths = st.sampled_from(["a", "a.b", "a.c", "thinking", "thinking.type", "reasoning.effort", "n"])
switches = st.dictionaries(paths, st.sampled_from([True, False, 0, "none", "enabled"]), max_size=2)
formats = st.fixed_dictionaries(
    {}, optional={"level": paths, "budget": paths, "on": switches, "off": switches}
)
entries = st.dictionaries(st.sampled_from(FIELDS), some.json_with(WORDS, WORDS), max_size=2)


@given(entries | st.fixed_dictionaries({"format": formats}), some.calls(), some.efforts | st.none())
def test_any_entry_is_refused_clearly_or_works(fields, call, tier):
    body, model, where = call
    try:
        registry = BUILTIN.with_provider("acme", **fields)
    except ArgumentError as error:
        assert str(error).startswith("provider 'acme': ")
        return
    for place in (where, {"provider": "acme"}):
        try:
            assert explain_request(body, model, tier, registry=registry, **place).model == model
        except (ArgumentError, NoValidRequestError) as error:
            assert any(words in str(error) for words in ("the body's", "serve", "every effort"))


def test_a_host_that_is_like_another_takes_none_of_its_claims():
    registry = Registry.builtin().with_provider("corp", like="ollama")
    for model, provider in (("x", "ollama-cloud"), ("x", "https://ollama.com"), ("x:8b", None)):
        assert capabilities_for(model, provider=provider, registry=registry).provider == "ollama"


def test_a_format_goes_on_the_entrys_first_api_beside_its_other_facts():
    apis = {"openai-responses": {"lacks": ["high"]}}
    registry = Registry.builtin().with_provider(
        "corp", like="openai", apis=apis, format={"level": "depth"}
    )
    assert added({"input": "Hi"}, "o3", "high", provider="corp", registry=registry) == {
        "depth": "medium"
    }


def test_a_format_of_its_own_holds_for_a_model_that_the_table_lacks():
    form = {"level": "depth", "on": {"a": {"b": 1}, "c": {"d": 0.5}}}
    registry = Registry.builtin().with_provider("corp", format=form)
    out = added(CHAT, "acme", "low", provider="corp", registry=registry)
    assert out == {"a": {"b": 1}, "c": {"d": 0.5}, "depth": "low"}


def test_a_field_that_a_host_only_reads_is_cleared_elsewhere():
    apis = {"openai-chat": {"reads": [{"budget": "depth"}]}}
    registry = Registry.builtin().with_provider("corp", apis=apis)
    assert send({**CHAT, "depth": 9}, "o3", "low", registry=registry) == {
        **CHAT,
        "reasoning_effort": "low",
    }


@pytest.mark.parametrize(
    ("glob", "url", "host"),
    [
        ("llm.example/a/", "https://llm.example./a/v1", "corp"),
        ("llm.example/a/", "https://llm.example/b/v1", "compatible"),
        ("http://[::1]:8000/v1", "http://[::1]:8000/v1", "corp"),
    ],
)
def test_a_url_glob_is_read_as_people_write_it(glob, url, host):
    registry = Registry.builtin().with_provider("corp", urls=glob)
    assert capabilities_for("o3", provider=url, registry=registry).provider == host


def test_hosts_whose_values_are_equal_in_python_each_get_their_own():
    sent = []
    for value in (1, True, 1.0):
        form = {"on": {"think": value}, "off": {"think": "no"}}
        registry = Registry().with_provider("mine", format=form)
        registry = registry.with_model("acme", provider="mine", off=True)
        sent.append(repr(send({}, "acme", "high", registry=registry)))
    assert sent == ["{'think': 1}", "{'think': True}", "{'think': 1.0}"]
