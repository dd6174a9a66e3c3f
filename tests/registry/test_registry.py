"""A registry is a value that threads and processes can share."""

import multiprocessing
import os
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import MESSAGES

import llm_effort
from llm_effort import (
    EffortError,
    Registry,
    capabilities_for,
    command,
    explain_request,
    register_model,
    translate_request,
)
from llm_effort._registry.registry import Default

ROWS = Path(__file__).parents[1] / "stored" / "rows-v1.toml"
BUILTIN = Registry.builtin()


def tier_sent(model, tier="max", **where):
    return str(explain_request({}, model, tier, **where).tier)


def test_threads_lose_no_row_and_see_no_half_state():
    def work(worker):
        for number in range(50):
            model = f"acme-{worker}x{number}"
            register_model(model, provider="zai", tiers=["high"])
            assert translate_request({}, model, "high") == {
                "thinking": {"type": "enabled"},
                "reasoning_effort": "high",
            }
        return model

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert all(capabilities_for(model).known for model in pool.map(work, range(8)))
    finally:
        sys.setswitchinterval(interval)
    assert repr(Registry.default()) == "<Registry: 400 own rows, 0 listed, 0 own hosts, 0 lessons>"


def test_public_values_pickle():
    registry = BUILTIN.with_provider("acme", format={"level": "acme.depth"}).with_file(ROWS)
    registry = registry.with_rejection("o3", "Supported values are: low.").with_catalog(
        [{"id": "a/b", "reasoning": {"mandatory": True}}]
    )
    caps = capabilities_for("claude-haiku-4-5", registry=registry)
    assert llm_effort.to_anthropic_thinking("max", caps).apply({})["thinking"]["type"] == "enabled"
    hashable = [registry, caps, llm_effort.to_anthropic_thinking("max", caps), llm_effort.ABSENT]
    reply = command.run("", {}, "gpt-5.5")
    for value in [*hashable, reply, explain_request(MESSAGES, "gpt-5.5", "max")]:
        assert pickle.loads(pickle.dumps(value)) == value
    assert {*pickle.loads(pickle.dumps(hashable))} == {*hashable}
    assert registry not in (BUILTIN, "registry")
    assert tier_sent("claude-opus-5", registry=pickle.loads(pickle.dumps(registry))) == "high"
    with pytest.raises(EffortError) as caught:
        capabilities_for(5)
    assert pickle.loads(pickle.dumps(caught.value)).args == caught.value.args


def test_the_same_row_again_does_not_grow_the_registry():
    for _ in range(3):
        register_model("acme", tiers=["low"])
    assert Registry.default() == BUILTIN.with_model("acme", tiers=["low"])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_child_that_is_forked_while_another_thread_registers_can_register():
    inside, forked = threading.Event(), threading.Event()

    class Slow(list):
        def __iter__(self):
            inside.set()
            forked.wait(10)
            return super().__iter__()

    thread = threading.Thread(target=register_model, args=["a"], kwargs={"tiers": Slow(["low"])})
    thread.start()
    inside.wait(10)
    child = multiprocessing.get_context("fork").Process(target=register_model, args=["b"])
    child.start()
    forked.set()
    thread.join()
    child.join(10)
    child.kill()
    assert child.exitcode == 0


def test_a_renewed_lock_is_free_though_the_old_one_is_held():
    """The test above shows this in a child, where coverage is not measured."""
    with Default.lock:
        Default.renew_lock()
        assert not Default.lock.locked()


def test_a_registry_takes_no_argument():
    with pytest.raises(TypeError, match="add to it with its with_ methods"):
        Registry([])
