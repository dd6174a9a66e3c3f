"""Turns a list of the levels that a model takes, from a catalog or an error, into row facts."""

from collections.abc import Iterable
from typing import Any

from .._base.tiers import MINIMAL, TIERS
from .._core.capabilities import Capabilities


def facts_from_levels(levels: Iterable[object], caps: Capabilities) -> dict[str, Any]:
    """The facts in a full list of the words that one model's effort field takes."""
    words = {level.lower() for level in levels if isinstance(level, str)}
    tiers = [tier for tier in TIERS if {tier.value, caps.spellings.get(tier.value)} & words]
    if not tiers and not words & {"none", "default"}:
        return {}
    facts: dict[str, Any] = {"tiers": tiers}
    if MINIMAL in words:
        facts["least"] = MINIMAL
    elif isinstance(caps.least, str):
        facts["least"] = ""
    # Where off has a switch of its own, a list of levels says nothing about it.
    if "none" in words or any(caps.wire.off.get(path) == "none" for path in caps.wire.level):
        facts["off"] = "none" in words
    return facts
