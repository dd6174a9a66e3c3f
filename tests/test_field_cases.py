"""Requests of the kinds that failed in public bug reports; each case links its report.

The bodies and expectations are model-written from the reports, and were sent to no provider.
"""

import copy
import json
from pathlib import Path

import pytest
from support import send, unmet

CASES = json.loads(Path(__file__).with_name("field_cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_field_case(case):
    body, expect = copy.deepcopy(case["body"]), case["expect"]
    out = send(body, case["model"], case["tier"], provider=case["provider"], api=case["api"])
    assert body == case["body"]
    assert unmet(out, expect) == []
