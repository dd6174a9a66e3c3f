"""The built-in tables: every row and every host."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import BODIES, TIERS

import llm_effort
from llm_effort import NoValidRequestError, capabilities_for, explain_request
from llm_effort._registry.builtin import builtin_rows, lineage
from llm_effort._registry.hosts import BUILTIN_HOSTS

ROWS, HOSTS = [*builtin_rows()], [*BUILTIN_HOSTS]
ENDPOINTS = [{"provider": host.name, "api": api} for host in HOSTS for api in host.apis]


@pytest.mark.parametrize("entry", [*ROWS, *HOSTS], ids=lambda e: getattr(e, "name", "") or e.sample)
def test_an_entry_has_a_source_and_a_date(entry):
    assert entry.source
    assert len(entry.checked) == len("2027-01-02")


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.sample)
def test_a_rows_sample_and_each_of_its_patterns_select_it(row):
    """A pattern that is in another maker's file, or that another row repeats, would never match."""
    plain = [p.removesuffix("-*") for p in row.pattern if not {*"*?["} & {*p.removesuffix("-*")}]
    for model in (row.sample, *plain):
        assert not lineage(model).peers
        assert lineage(model).rows[-1] == row or model in lineage(model).rows[-1].pattern
    assert lineage(row.sample).rows[-1] == row
    assert any(parent.home for parent in lineage(row.sample).rows)


@pytest.mark.parametrize("number", range(len(ROWS)), ids=lambda number: ROWS[number].sample)
def test_every_setting_on_a_share_of_the_endpoints(number):
    """Each row takes every eighth endpoint. The thorough profile takes them all."""
    step = 1 if os.environ.get("HYPOTHESIS_PROFILE") == "thorough" else 8
    model = ROWS[number].sample
    for where in ENDPOINTS[number % step :: step]:
        caps = capabilities_for(model, **where)
        body = {**BODIES[where["api"]], "stream": True}
        try:
            results = [explain_request(body, model, tier, **where) for tier in (False, *TIERS)]
        except NoValidRequestError:
            assert "always" in caps.never
            continue
        assert all(result.tier in (*caps.tiers, False) or not caps.tiers for result in results)
        ranks = [result.tier.rank if result.tier else 0 for result in results]
        assert ranks == sorted(ranks)
        for result in results:
            assert explain_request(result.body, model, None, **where).body == result.body


def test_the_tables_can_be_read_with_windows_line_ends(tmp_path):
    copy = shutil.copytree(Path(llm_effort.__file__).parent, tmp_path / "llm_effort")
    for table in copy.glob("data/**/*.toml"):
        table.write_bytes(table.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    code = "import llm_effort as e; print(e.translate_request({}, 'o3', 'low'))"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert printed.strip() == "{'reasoning_effort': 'low'}"
