"""The built-in tables: every row, on every API that it has, at every setting."""

import tomllib

import pytest
from attrs import fields
from support import BODIES, TIERS, send

from llm_effort import Capabilities, EffortError, capabilities_for, explain_request
from llm_effort._registry.builtin import _PATTERNS, builtin_rows, lineage
from llm_effort._capabilities import Facts
from llm_effort._ids import canonical
from llm_effort._registry.hosts import BUILTIN_HOSTS
PROVIDERS = {h.name: h for h in BUILTIN_HOSTS}
from llm_effort._schema import packaged

ROWS = builtin_rows()
ENDPOINTS = [(name, api) for name, host in PROVIDERS.items() for api in host.apis]


def test_start_up_reads_the_patterns_that_a_full_parse_would():
    tables = tomllib.loads(packaged("models"))["models"]
    listed = [[t["pattern"]] if isinstance(t["pattern"], str) else t["pattern"] for t in tables]
    assert [[canonical(pattern) for pattern in patterns] for patterns in listed] == _PATTERNS
    everything = [pattern for patterns in _PATTERNS for pattern in patterns]
    assert len(set(everything)) == len(everything)


def test_keyword_fields_are_the_fields_of_capabilities():
    names = [field.name for field in fields(Capabilities)]
    assert [*Facts.__annotations__, "provider", "api", "known", "guess"] == names


def test_every_named_provider_is_there():
    names = """openai azure anthropic bedrock vertex google deepseek zai dashscope moonshot minimax
    xiaomi mistral cohere xai groq cerebras together fireworks openrouter vercel ollama vllm sglang
    llama.cpp"""
    assert set(PROVIDERS) == {*names.split(), "cohere-v2", "compatible"}
    assert {api for _, api in ENDPOINTS} == set(BODIES)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.sample)
def test_a_row_has_a_source_a_date_and_a_sample_that_selects_it(row):
    found = lineage(row.sample)
    assert found.rows[-1] == row
    assert not found.peers
    assert row.source
    assert len(row.checked) == len("2027-01-02")
    assert any(parent.provider for parent in found.rows)
    assert any({"tiers", "reasons"} & parent.facts.keys() for parent in found.rows)
    assert not row.like or not lineage(row.like).peers


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.sample)
def test_every_setting_on_every_endpoint(row):
    for provider, api in ENDPOINTS:
        where = {"provider": provider, "api": api}
        caps = capabilities_for(row.sample, **where)
        body = {**BODIES[api], "stream": True}
        if "always" in caps.never:
            with pytest.raises(EffortError, match="openai-responses"):
                send(body, row.sample, "low", **where)
            continue
        previous, ranks = body, []
        for setting in (False, *TIERS):
            result = explain_request(body, row.sample, setting, **where)
            assert result.tier in (*caps.tiers, False) or not caps.tiers
            assert explain_request(previous, row.sample, setting, **where).body == result.body
            previous = result.body
            ranks.append(result.tier.rank if result.tier else 0)
        assert ranks == sorted(ranks)
