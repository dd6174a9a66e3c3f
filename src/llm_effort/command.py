"""An agent's `/effort` command as pure functions. The agent draws the screen and saves the file.

The setting holds what the user asked for, never the clamped tier, so it is applied afresh at
each model switch. It lives at `model.reasoningEffort`, unless `key` names another place: a dotted
path, or a sequence of keys.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from attrs import frozen

from ._apis import ApiName
from ._base.tiers import (
    CHOICES,
    TIERS,
    EffortTier,
    Setting,
    SettingLike,
    parse_setting,
    setting_name,
)
from ._core.capabilities import Capabilities, clamp
from ._errors import ArgumentError, brief, wrong_type
from ._registry.registry import Registry, capabilities_for
from ._translate.outcomes import outcome

__all__ = ["Option", "Reply", "complete", "options", "run", "saved_tier", "status"]

_SECTION, _KEY = "model", "reasoningEffort"
_SETTINGS: tuple[Setting | None, ...] = (*TIERS, False, None)
_WORDS = f"{CHOICES}, off, default"


@frozen
class Option:
    """One line of the picker. Pass its `tier` to `run` to choose it.

    `tier` is a tier, False for off, or "default". `effective` is what that becomes on this
    model: a tier, False if it will not reason, or None if there is no tier to name.
    """

    tier: EffortTier | Literal[False, "default"]
    effective: EffortTier | Literal[False] | None
    label: str
    current: bool = False

    def __str__(self) -> str:
        return self.label


@frozen
class Reply:
    """The settings to keep, a message to show, and the picker's options if one should open."""

    settings: dict[str, Any]
    message: str
    options: tuple[Option, ...] = ()


def run(
    argument: SettingLike | None,
    settings: Mapping[str, Any],
    model: str,
    *,
    provider: object = None,
    api: ApiName | None = None,
    registry: Registry | None = None,
    key: str | Sequence[str] | None = None,
) -> Reply:
    """Handle `/effort <argument>`: set a tier, off or default, or with no argument offer them."""
    caps = capabilities_for(model, provider=provider, api=api, registry=registry)
    path = _path(settings, key)
    if argument is None or (isinstance(argument, str) and not argument.strip()):
        return _picker(settings, path, model, caps)
    try:
        setting = parse_setting(argument)
    except ArgumentError:
        return Reply(dict(settings), f"Unknown effort {brief(argument)}. Choose from {_WORDS}.")
    name, label = setting_name(setting), _label(setting, caps)
    if setting is None:
        return Reply(_without(settings, path), f"Reasoning effort set to {label}.")
    message = f"Reasoning effort set to {name}" + ("." if label == name else f" ({label}).")
    return Reply(_with(settings, path, name), message)


def options(
    model: str,
    *,
    provider: object = None,
    api: ApiName | None = None,
    registry: Registry | None = None,
) -> tuple[Option, ...]:
    """The five tiers, each with what it becomes on this model."""
    caps = capabilities_for(model, provider=provider, api=api, registry=registry)
    return tuple(_option(tier, caps, is_current=False) for tier in TIERS)


def complete(prefix: str) -> list[str]:
    """The words that start with what has been typed: the tiers from low up, off and default."""
    if not isinstance(prefix, str):
        raise wrong_type("prefix", "a string", prefix)
    typed = prefix.strip().lower().replace("-", "")
    return [name for name in map(setting_name, _SETTINGS) if name.startswith(typed)]


def saved_tier(
    settings: Mapping[str, Any], *, key: str | Sequence[str] | None = None
) -> Setting | None:
    """The tier that the user chose, False if they chose off, or None if they have not chosen."""
    path = _path(settings, key)
    saved = _saved(settings, path)
    try:
        return parse_setting(saved)
    except ArgumentError:
        raise ArgumentError(
            f"the setting {'.'.join(path)} is {brief(saved)}; use one of {_WORDS}"
        ) from None


def status(
    settings: Mapping[str, Any],
    model: str,
    *,
    provider: object = None,
    api: ApiName | None = None,
    registry: Registry | None = None,
    key: str | Sequence[str] | None = None,
) -> str:
    """A status line: the model, with the effort that its requests get."""
    caps = capabilities_for(model, provider=provider, api=api, registry=registry)
    saved = _saved(settings, _path(settings, key))
    try:
        setting = parse_setting(saved)
    except ArgumentError:
        return f"{model} · invalid effort {brief(saved)}"
    return f"{model} · {_label(setting, caps)}"


# ---- What a setting means on one model ----


def _picker(
    settings: Mapping[str, Any], path: tuple[str, ...], model: str, caps: Capabilities
) -> Reply:
    try:
        current = [parse_setting(_saved(settings, path))]
    except ArgumentError:  # The picker is how the user mends a bad setting.
        current = []
    choices = tuple(_option(setting, caps, setting in current) for setting in _SETTINGS)
    lines = [f"{'*' if option.current else ' '} {option}" for option in choices]
    listing = [f"Reasoning effort for {model}:", *lines, "Set one with /effort <tier>."]
    return Reply(dict(settings), "\n".join(listing), choices)


def _option(setting: Any, caps: Capabilities, is_current: bool) -> Option:
    meant = _default(caps) if setting is None else setting
    effective: EffortTier | Literal[False] | None
    if meant is False:
        effective = False if caps.off or not caps.reasons else clamp(EffortTier.LOW, caps)
    else:
        effective = meant and clamp(meant, caps)
    tier: Any = "default" if setting is None else setting
    return Option(tier, effective, _label(setting, caps), is_current)


def _default(caps: Capabilities) -> EffortTier | Literal[False] | None:
    """The effort that a model runs at when a request names none, where the table knows it."""
    if caps.off_by_default:
        return False
    return caps.default if caps.default in caps.tiers else None


def _label(setting: Setting | None, caps: Capabilities) -> str:
    if setting is None:
        default = _default(caps)
        return "default effort" + ("" if default is None else f" ({outcome(default, caps)})")
    if not (caps.known or caps.tiers or (setting is False and caps.off)):
        return f"{setting_name(setting)} has no effect: this model is unknown"
    return outcome(setting, caps) + ("" if caps.is_described else ", a guess")


# ---- Where the setting lives ----


def _path(settings: object, key: str | Sequence[str] | None) -> tuple[str, ...]:
    """The keys that lead to the setting. Where "model" holds an id, the setting is beside it."""
    if not isinstance(settings, Mapping):
        raise wrong_type("settings", "a mapping", settings)
    if key is None:
        section = settings.get(_SECTION)
        is_beside = _KEY in settings if section is None else not isinstance(section, Mapping)
        return (_KEY,) if is_beside else (_SECTION, _KEY)
    path = key.split(".") if isinstance(key, str) else key
    if not (isinstance(path, Sequence) and path and all(isinstance(k, str) and k for k in path)):
        raise wrong_type("key", "a dotted path or a sequence of keys", key)
    return tuple(path)


def _saved(node: object, path: tuple[str, ...]) -> object:
    for key in path:
        node = node.get(key) if isinstance(node, Mapping) else None
    return node


def _with(settings: Mapping[str, Any], path: tuple[str, ...], name: str) -> dict[str, Any]:
    if len(path) == 1:
        return {**settings, path[0]: name}
    section = settings.get(path[0])
    if section is not None and not isinstance(section, Mapping):
        raise wrong_type(f'to hold {path[-1]}, the setting "{path[0]}"', "an object", section)
    return {**settings, path[0]: _with(section or {}, path[1:], name)}


def _without(settings: Mapping[str, Any], path: tuple[str, ...]) -> dict[str, Any]:
    """The settings without ours, and without any section that held nothing else."""
    rest = dict(settings)
    if len(path) == 1:
        rest.pop(path[0], None)
    elif isinstance(section := settings.get(path[0]), Mapping) and section:
        rest[path[0]] = _without(section, path[1:])
        if not rest[path[0]]:
            del rest[path[0]]
    return rest
