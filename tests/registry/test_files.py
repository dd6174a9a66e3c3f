"""Row files, as users write and save them."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CHAT, RESPONSES, added

from llm_effort import (
    EffortError,
    Registry,
    capabilities_for,
    explain_request,
    translate_request,
)

ROWS = Path(__file__).parents[1] / "stored" / "rows-v1.toml"
BUILTIN = Registry.builtin()


def tier_sent(model, tier="max", **where):
    return str(explain_request({}, model, tier, **where).tier)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.upper().replace("TRUE", "true").encode(),
    ],
    ids=["clean", "bom", "crlf", "upper"],
)
def test_a_row_file_as_users_save_it(save, tmp_path):
    path = tmp_path / "models.toml"
    path.write_bytes(save(ROWS.read_text(encoding="utf-8")))
    where = {"registry": BUILTIN.with_file(path)}
    out = translate_request({**CHAT, "temperature": 1}, "acme-think-1", "high", **where)
    assert out == {**CHAT, "reasoning_effort": "high"}
    assert tier_sent("acme-think-1", "medium", **where) == "high"
    assert added(RESPONSES, "acme-think-1", "max", **where) == {"reasoning": {"effort": "max"}}
    azure = capabilities_for("gpt-6-sol", provider="azure")
    assert capabilities_for("my-other-deployment", **where) == azure
    assert tier_sent("claude-opus-5", **where) == "high"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"[[models]]\npattern = 'a'\n[[models]]\ntiers = []", "row 2: pattern is missing"),
        (b"[[models]]\npattern = 'a'\nceiling = 'top'", "row 1 'a': ceiling: 'top' is not"),
        (b"[[models]]\npattern = 'a'\nPattern = 'b'", "row 1: a key is given twice"),
        (b"[[models]]\npattern = []", r"row 1 \[\]: pattern: it must be a string"),
        (b"[[model]]\npattern = 'a'", r"unknown key 'model'; rows go under \[\[models\]\]"),
        (b"[models]\npattern = 'a'", "each row must start with .* double brackets"),
        (b"\n[[models]\n", ".*line 2"),
        ("# é".encode("utf-16"), "the file is not UTF-8"),
        (b"#" * (8 * 2**20 + 1), "the file is over the limit of 8 MiB"),
        (None, ".*No such file"),
    ],
    ids=range(10),
)
def test_a_bad_file(content, message, tmp_path):
    path = tmp_path / "models.toml"
    if content:
        path.write_bytes(content)
    with pytest.raises(EffortError, match=rf"models\.toml: {message}"):
        BUILTIN.with_file(str(path))


def test_a_row_file_is_a_path():
    with pytest.raises(EffortError, match="the row file must be a path, not 0"):
        BUILTIN.with_file(0)


@given(st.binary() | st.text("[]models\n='pattern*{}., ").map(str.encode))
def test_any_file_is_refused_clearly_or_read(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "fuzzed.toml"
    path.write_bytes(content)
    try:
        assert isinstance(BUILTIN.with_file(path), Registry)
    except EffortError as error:
        assert str(error).startswith(f"{path}: ")


def test_a_file_with_no_rows_adds_none(tmp_path):
    path = tmp_path / "models.toml"
    path.write_text("#" * 8 * 2**20)
    assert BUILTIN.with_file(path) == BUILTIN


def test_a_file_can_hold_hosts_and_families(tmp_path):
    path = tmp_path / "models.toml"
    path.write_text("""
        [providers.acme]
        urls = ["api.acme.example"]
        format = { level = "acme.depth", on.acme.think = true }

        [families.deep]
        provider = "acme"
        tiers = ["low", "high"]

        [[models]]
        pattern = "deep-*"
        family = "deep"
    """)
    out = added(CHAT, "deep-1", "max", registry=BUILTIN.with_file(path))
    assert out == {"acme": {"think": True, "depth": "high"}}


def test_a_file_with_hosts_and_families_still_opens():
    registry = BUILTIN.with_file(ROWS.with_name("rows-v2.toml"))

    def sent(model, tier, **where):
        return explain_request({"temperature": 0}, model, tier, registry=registry, **where).body

    assert sent("deep-1", "max") == {"depth": {"level": "max"}}
    assert sent("deep-1", "max", provider="https://eu.acme.example/v1") == {
        "depth": {"level": "high"}
    }
    assert sent("deep-1", False) == {"temperature": 0, "depth": {"level": "none"}}
    assert sent("deep-mini", "high") == {"depth": {"tokens": 9000}}
