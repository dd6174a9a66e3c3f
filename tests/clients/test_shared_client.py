"""One caller's error never harms the next."""

import json

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule
from mock_host import CLAUDE, GATEWAY, GPT, Host, refusing
from support import CHAT, RESPONSES, USER, flat, nested

from llm_effort import Registry, explain_request, recover

pytestmark = pytest.mark.filterwarnings("ignore::llm_effort.EffortWarning")
ANSWERS = "https://api.openai.com/v1/responses"
QUOTE = "Why does it say that reasoning_effort is not supported with this model?"
# Each is a request, its URL, and an error that states no fact about the model.
PASSING = [
    ({"model": "gpt-4o", **CHAT, "temperature": 0, "top_p": 0.5}, None, "top_p must be 1 when using greedy sampling."),
    ({"model": "o3", **RESPONSES, "reasoning": {"summary": "auto"}}, ANSWERS, "Your organization must be verified to generate reasoning summaries."),
    ({"model": "z-ai/glm-5.2", **CHAT, **nested("none")}, GATEWAY, "Reasoning is mandatory for this endpoint and cannot be disabled."),
    ({"model": "z-ai/glm-5.2", **CHAT, **nested("none"), "provider": {"only": ["a"]}}, GATEWAY, "Reasoning cannot be disabled."),
    ({"model": "openrouter/auto", **CHAT, **nested("high")}, GATEWAY, "Supported values are: 'low' and 'medium'."),
    ({**GPT, "reasoningEffort": "high"}, None, "Unknown parameter: 'reasoningEffort'."),
    ({**GPT, "messages": [{"role": "user", "content": QUOTE}]}, None, f"Invalid prompt: '{QUOTE}' was flagged."),
    ({**GPT, "messages": [{"role": "user", "content": QUOTE}]}, None, f"Invalid prompt: '{QUOTE[:62]} th...'"),
    ({**GPT, **flat("medium")}, None, "Service overloaded: expected high latency"),
    ({"model": "gpt-5", **RESPONSES, **nested("minimal")}, ANSWERS, "The following tools cannot be used with reasoning.effort 'minimal': web_search."),
]  # fmt: skip
FACT = "Unsupported value: 'high'. Supported values are: 'low' and 'medium'."


def post(host, body, url):
    return host.post(body, url) if url else host.post(body)


class SharedClient(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.host = Host("high", override=False)

    def answer_with(self, *answers):
        queue = iter(answers)
        self.host.judge = lambda body: next(queue, None)

    @rule(case=st.sampled_from(PASSING), then=st.sampled_from([None, (429, "Slow down.")]))
    def a_refusal_that_is_no_fact(self, case, then):
        body, url, error = case
        self.answer_with(error, then)
        post(self.host, body, url)

    @rule(then=st.sampled_from([(429, "Slow down."), (500, "Oops."), "No."]))
    def a_fact_that_no_success_proves(self, then):
        self.answer_with(FACT, then, then)
        self.host.post()

    @rule()
    def a_fact_about_another_model(self):
        self.answer_with(FACT)
        self.host.post({**GPT, "model": "o1"})

    @rule(case=st.sampled_from([*PASSING, (GPT, None, "")]))
    def an_accepted_request_goes_as_a_fresh_client_sends_it(self, case):
        body, url, _ = case
        self.answer_with()
        assert post(self.host, body, url) == post(Host("high", override=False), body, url)


TestSharedClient = SharedClient.TestCase
TestSharedClient.settings = settings(
    max_examples=settings().max_examples // 4, stateful_step_count=20
)


@pytest.mark.parametrize(("body", "url", "error"), PASSING)
def test_such_a_refusal_teaches_recover_nothing(body, url, error):
    recovery = recover(body | ({} if url else flat("medium")), body["model"], error, provider=url)
    assert recovery is None or recovery.registry == Registry.default()


@pytest.mark.parametrize("case", [5, 6, 8])
def test_an_error_about_something_else_has_no_remedy(case):
    body, _, error = PASSING[case]
    assert recover(body | flat("medium"), "gpt-5.5", error) is None


def test_passing_facts_end_a_loop_and_reach_no_other_request():
    body, where = {**CHAT, **nested("none"), "tool_choice": "required"}, {"provider": "openrouter"}
    first = recover(body, "acme", PASSING[2][2], **where)
    conflict = "Thinking mode does not support this tool_choice"
    assert recover(first.body, "acme", conflict, registry=first.registry, **where) is None
    assert explain_request(body, "acme", None, registry=first.registry, **where).body == body


def test_what_a_lesson_changes_says_so():
    host = Host("high", refusing('"high"', FACT))
    assert [host.efforts(), host.efforts()] == [["high", "medium"], ["medium"]]
    assert host.seen[-1].changes[0].reason == "effort medium (learned from an error)"
    assert host.seen[-1].notes[0].endswith("(learned from an error)")


def test_a_learned_repair_and_a_lost_effort_say_so():
    body = {
        **CHAT,
        "messages": [USER, {"role": "assistant", "content": "1", "reasoning_content": "x"}],
    }
    registry = recover(body, "o3", "reasoning_content is not supported").registry
    changes = explain_request(body, "o3", None, registry=registry).changes
    assert changes[0].reason.endswith("(learned from an error)")
    registry = recover(CHAT | flat("low"), "o3", "Unknown parameter: reasoning_effort").registry
    notes = explain_request(CHAT, "o3", None, ceiling="low", registry=registry).notes
    assert notes[-1].code == "over-ceiling"


def test_no_lesson_takes_a_ceiling_away():
    host = Host(
        "high",
        refusing("reasoning_effort", "This model does not support reasoning."),
        ceiling="low",
    )
    assert [host.efforts(), host.efforts()] == [["low", None]] * 2
    assert "over-ceiling" in host.codes


def test_a_parameter_keeps_the_one_value_that_its_error_names():
    error = "'temperature' does not support 0.5 with this model. Only the default (1) value is supported."
    registry = recover(CHAT | {"temperature": 0.5}, "acme", f"Unsupported value: {error}").registry
    body = CHAT | {"temperature": 1}
    assert explain_request(body, "acme", None, registry=registry).body == body


def signed(*signatures):
    turns = [USER]
    for signature in signatures:
        thought = {"type": "thinking", "thinking": "Hm", "signature": signature}
        turns += [{"role": "assistant", "content": [thought, {"type": "text", "text": "1"}]}, USER]
    return {"model": "claude-opus-5", "max_tokens": 9000, "messages": turns}


def first_bad_signature(body):
    bad = [at for at, turn in enumerate(body["messages"]) if "bad" in json.dumps(turn)]
    return f"messages.{bad[0]}.content.0: Invalid `signature` in `thinking` block" if bad else None


def test_a_bad_signature_costs_only_its_turn_and_one_refusal():
    host = Host("high", first_bad_signature)
    sent = host.post(signed("bad", "good1"), CLAUDE)
    assert (len(sent), "good1" in str(sent[-1])) == (2, True)
    (later,) = host.post(signed("bad", "good1", "good2"), CLAUDE)
    assert [word in str(later) for word in ("bad", "good1", "good2")] == [False, True, True]
    assert host.seen[-1].changes[-1].reason.endswith("(learned from an error)")
    assert host.post(signed("other"), CLAUDE)[0]["messages"] == signed("other")["messages"]


def test_many_bad_signatures_are_cured_within_one_call():
    host = Host("high", first_bad_signature)
    body = signed(*(f"bad{number}" for number in range(9)))
    assert [len(host.post(body, CLAUDE)) for _ in range(2)] == [5, 1]
    assert host.response.status_code == 200


def test_an_error_may_name_the_reasoning_by_its_id():
    items = [
        {"type": "reasoning", "id": name, "encrypted_content": "x"} for name in ("rs_A", "rs_B")
    ]
    body = {"input": [USER, items[0], USER, items[1]]}
    error = "The encrypted content for item rs_A could not be verified."
    assert recover(body, "gpt-5.5", error).body == {"input": [USER, USER, items[1]]}
