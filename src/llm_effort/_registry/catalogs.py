"""Turns the model lists that providers publish into rows. A row holds only what is stated."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from .._base.schema import FrozenMap
from .._base.tiers import STANDARD_BUDGETS, TIERS
from .._body.nodes import NO_FIELDS, as_list, as_mapping, find
from .._core.capabilities import Capabilities, Knowledge
from .._errors import ArgumentError, wrong_type
from .builtin import lineage
from .hosts import BUILTIN_HOSTS, GATEWAY
from .ids import MAX_ID
from .levels import facts_from_levels
from .rows import Row, parse_facts

type Known = Callable[[str, str], Capabilities]  # What the table says of an id on a host.
_PROXY = "litellm"
_NO_CATALOG = (
    "the catalog is not from Anthropic's Models API, OpenRouter's model list, models.dev or"
    " LiteLLM's /model/info"
)
# An entry of a list that we can read has one of these. A bare list of ids says nothing.
_TELLING_KEYS = frozenset(
    (
        "capabilities",
        "display_name",
        "reasoning",
        "supported_parameters",
        "pricing",
        "litellm_params",
    )
)
_MODELS_API = "anthropic"
_MODELS_API_PLACES = ("anthropic-messages", "bedrock-converse")


def catalog_rows(data: Any, known: Known) -> list[Row]:
    """The rows in a list of models, or in models.dev's api.json."""
    listing = as_mapping(data)
    if data is None:
        return []
    if listing is NO_FIELDS:
        if isinstance(data, str | bytes) or not isinstance(data, Iterable):
            raise wrong_type("the catalog", "parsed JSON or an SDK's model list", data)
        items = [*data]
    elif "data" in listing or "id" in listing:
        items = [*as_list(listing["data"])] if "data" in listing else [listing]
    elif listing and not any("models" in as_mapping(host) for host in listing.values()):
        raise ArgumentError(_NO_CATALOG)
    else:
        return [*_from_models_dev(listing, known)]
    entries = [*map(as_mapping, items)]
    named = [entry for entry in entries if _is_id(entry.get("id")) or entry.keys() - {"id"}]
    if named and all(_TELLING_KEYS.isdisjoint(entry) for entry in named):
        raise ArgumentError(_NO_CATALOG)
    rows = (_from_list_entry(entry, known) for entry in entries)
    return [*filter(None, rows), *_from_proxy(entries)]


def _from_proxy(entries: list[Mapping[str, Any]]) -> Iterator[Row]:
    """A row for each alias in LiteLLM's /model/info whose deployments are all one model."""
    ids: dict[str, list[str]] = {}
    for entry in entries:
        alias: Any = entry.get("model_name")
        real = find(entry, ("model_info", "base_model")) or find(entry, ("litellm_params", "model"))
        if _is_id(alias) and _is_id(real):
            ids.setdefault(alias.lower(), []).append(real)
    for alias, reals in ids.items():
        if len({lineage(real) for real in reals}) == 1:
            home = None if lineage(alias) == lineage(reals[0]) and lineage(alias).rows else _PROXY
            yield Row((alias,), like=reals[0], provider=home)


def _is_id(model: object) -> bool:
    """Whether a catalog's key is one model's id, which a row can hold as its pattern."""
    return (
        isinstance(model, str) and len(model) <= MAX_ID and bool(re.fullmatch(r"[^\s*?]+", model))
    )


def _row(model: str, host: str, facts: object, places: tuple[str, ...] = ()) -> Row | None:
    if not facts:
        return None
    home = None if BUILTIN_HOSTS[host].gateway else host
    return Row(
        (model.lower(),), on=FrozenMap({places or (host,): parse_facts(facts)}), provider=home
    )


def _from_list_entry(entry: Mapping[str, Any], known: Known) -> Row | None:
    model: Any = entry.get("id")
    if not _is_id(model):
        return None
    if "capabilities" in entry:
        facts = _from_models_api(entry["capabilities"], known(model, _MODELS_API))
        return _row(model, _MODELS_API, facts, _MODELS_API_PLACES)
    reasoning = as_mapping(entry.get("reasoning"))
    facts = facts_from_levels(as_list(reasoning.get("supported_efforts")), known(model, GATEWAY))
    if isinstance(reasoning.get("mandatory"), bool):
        facts["off"] = not reasoning["mandatory"]
    if reasoning.get("default_effort") in [tier.value for tier in TIERS]:
        facts["default"] = reasoning["default_effort"]
    if isinstance(reasoning.get("default_enabled"), bool):
        facts["off_by_default"] = not reasoning["default_enabled"]
    return _row(model, GATEWAY, facts)


def _from_models_api(capabilities: object, caps: Capabilities) -> dict[str, Any]:
    def supports(*path: str) -> bool | None:
        value = find(capabilities, (*path, "supported"))
        return value if isinstance(value, bool) else None

    adaptive, enabled, disabled, between_tools = (
        supports("thinking", "types", kind)
        for kind in ("adaptive", "enabled", "disabled", "between_tools")
    )
    if supports("thinking") is False and not supports("effort"):
        return {"reasons": False}
    facts: dict[str, Any] = {}
    if adaptive:
        facts["budgets"] = {}
    elif enabled and adaptive is False:
        facts["budgets"] = caps.budgets or STANDARD_BUDGETS
        if not caps.budgets:
            facts |= {"tiers": TIERS, "forbids": ["forced-tool", "prefill"]}
        if supports("effort") is not None and supports("effort") != caps.with_level:
            facts["with_level"] = supports("effort")
    stated = {tier: supports("effort", tier.value) for tier in TIERS}
    if any(stated.values()):
        certain = () if caps.guess else caps.tiers
        facts["tiers"] = [t for t, yes in stated.items() if yes or (yes is None and t in certain)]
    if disabled or between_tools:
        facts |= {"off": True, "spellings": {} if disabled else {"off": "between_tools"}}
    elif disabled is False and (between_tools is False or "off" not in caps.spellings):
        facts["off"] = False
    return facts


def _from_models_dev(listing: Mapping[str, Any], known: Known) -> Iterator[Row]:
    # Where several hosts list an id that the table lacks, the first in the table is its home.
    for host in reversed([*BUILTIN_HOSTS]):
        regions = (as_mapping(find(listing, (name, "models"))) for name in (*host.names, host.name))
        listed = [(model, entry) for region in regions for model, entry in region.items()]
        reasoning = {model for model, entry in listed if find(entry, ("reasoning",))}
        for model, entry in (pair for pair in listed if _is_id(pair[0])):
            caps = known(model, host.name)
            facts = _from_models_dev_entry(entry, caps)
            # It is no host's own word, so it takes no control that another source has seen work.
            if caps.knowledge is Knowledge.SURE and (caps.tiers or caps.off):
                facts = _only_additions(facts, caps)
            if facts.get("reasons") is False and model in reasoning:
                continue
            if row := _row(model, host.name, facts):
                yield row


def _only_additions(facts: dict[str, Any], caps: Capabilities) -> dict[str, Any]:
    """The facts that give a model more than it has. A false or empty one would take away."""
    added = {name: value for name, value in facts.items() if value}
    if "tiers" in added:
        added["tiers"] = sorted({*caps.tiers, *added["tiers"]})
    return added


def _from_models_dev_entry(entry: object, caps: Capabilities) -> dict[str, Any]:
    if find(entry, ("reasoning",)) is False:
        return {"reasons": False}
    options = [as_mapping(option) for option in as_list(find(entry, ("reasoning_options",)))]
    kinds = {str(option.get("type")): option for option in options}
    facts = facts_from_levels(as_list(find(kinds, ("effort", "values"))), caps)
    unsure = not caps.is_described
    if facts.get("tiers") and "budget_tokens" not in kinds:
        facts["budgets"] = {}
    elif not facts and unsure and "budget_tokens" in kinds and caps.wire.style != "openai":
        facts = _budgets_within(
            kinds["budget_tokens"].get("min"), kinds["budget_tokens"].get("max")
        )
    if "toggle" not in kinds:
        return {"off": False, **facts} if unsure and facts else facts

    # The table withholds off on purpose where it has a least effort instead. And where off is a
    # budget of 0, a model that takes no budget refuses it.
    withheld = caps.least and not (unsure or caps.off)
    needs_budget = caps.wire.budget in caps.wire.off and not facts.get("budgets", caps.budgets)
    if not (withheld or needs_budget):
        facts["off"] = True
    if unsure and "tiers" not in facts:
        facts |= {"tiers": [], "reasons": True}
    return facts


def _budgets_within(least: object, most: object) -> dict[str, Any]:
    facts: dict[str, Any] = {"tiers": TIERS, "budgets": STANDARD_BUDGETS}
    if type(least) is int and least > 0:
        facts["min_budget"] = least
    if type(most) is int and most > 0:
        facts["max_budget"] = most
    return facts
