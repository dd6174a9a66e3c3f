"""Model ids as hosts really spell them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .._errors import ArgumentError, checked_text

MAX_ID = 2048  # The longest id that Bedrock takes.

# OpenRouter's and Ollama's suffixes, which pick a route and not a model.
_ROUTING = re.compile(r":(?:nitro|floor|exacto|online|free|batch|extended|thinking|tee|latest)\b")
# `anthropic.`, `us.`, `openai:` and the like.
_VENDOR = re.compile(r"[a-z][a-z-]*[.:](?=[a-z])|(?:zai|meta|databricks|fw|nvidia|amazon|openai)-")
# Bedrock's `-v1:0`, Vertex's `@20251101` and Ollama's `:8b`.
_REVISION = re.compile(r"-v1$|(?:-v\d+)?[:@].*", re.DOTALL)
_DATE = re.compile(r"-(?:\d{4}-\d\d-\d\d|\d{8})$")
# A version glued to its family, as in `qwen3`.
_GLUED = re.compile(r"^(\D*[a-z]{3})(?=\d)")
# The mark between a major and a minor version. A size such as `-8b` or a date is no minor version.
_MINOR = re.compile(r"^(\D*\d\d?)(?:[.p](?=\d)|[-_](?=(?:0|[1-9]\d?)v?(?![a-z\d]|\.\d)))")
_MINOR_ZERO = re.compile(r"^(\D*\d\d?)\.0(?=-|$)")
_SEPARATOR = re.compile(r"[_:@\s]|\.(?=[a-z])")
_VERSION = re.compile(r"(\D*)([1-9]\d?)(?:\.(\d\d?))?(-.*|)", re.DOTALL)


def checked_id(name: str, value: object) -> str:
    """An id or a pattern, without the space around it."""
    model = checked_text(name, value, MAX_ID).strip()
    if not model:
        raise ArgumentError(f"{name} is empty")
    return model


def canonical(name: str) -> str:
    """One spelling for many: `Qwen3p8_27B`, `qwen3-8-27b` and `qwen3.8:27b` are `qwen-3.8-27b`."""
    name = _MINOR.sub(r"\1.", _GLUED.sub(r"\1-", name.lower()))
    return _MINOR_ZERO.sub(r"\1", _SEPARATOR.sub("-", name))


def bare_names(model: str) -> list[str]:
    """The id without its path and routing suffixes, as each vendor prefix comes off in turn."""
    name = model.lower().partition("#")[0].removesuffix("[1m]").rstrip("/").rpartition("/")[2]
    if name.startswith("ft:"):
        name = name.split(":")[1]
    names = [_ROUTING.sub("", name)]
    while len(names) < 4 and (prefix := _VENDOR.match(names[-1])):
        names.append(names[-1][prefix.end() :])
    return names


def names_of(model: str) -> set[str]:
    """Everything that the pattern of a user's row may be written against."""
    names = {model.lower(), _ROUTING.sub("", model.lower()), *bare_names(model)}
    names |= {_REVISION.sub("", name, count=1) for name in names}
    names |= {_DATE.sub("", name) for name in names}
    return names | {canonical(name) for name in names}


def every_name_of(model: str, authors: Iterable[str]) -> set[str]:
    """Those names and every other host's spelling of them, so that none escapes a ceiling."""
    names = names_of(model)
    names |= {move(name) for name in names for move in (version_last, _version_first)}
    names |= {re.sub(r"(?<=\d)\.(?=\d)", mark, name) for name in names for mark in "-p"}
    return names | {
        f"{author}{mark}{name}" for author in authors for mark in "/." for name in names
    }


def inner_names(model: str) -> Iterator[str]:
    """What is left as each leading word comes off, for a name such as `prod-eu-o3-mini`."""
    for separator in [*re.finditer("[-_. ]", model)][:8]:
        if inner := model[separator.end() :]:
            yield inner


def version_last(name: str) -> str:
    """`claude-4.1-opus-x` as `claude-opus-4.1-x`: some hosts put the version first."""
    return re.sub(r"^([a-z]+)-([\d.]+)-([a-z]+)", r"\1-\3-\2", name)


def _version_first(name: str) -> str:
    return re.sub(r"^([a-z]+)-([a-z]+)-(\d\d?(?:\.\d+)?)\b", r"\1-\3-\2", name)


class Version(NamedTuple):
    """A canonical name, split around its first number."""

    stem: str
    number: tuple[int, int]
    tail: str

    @property
    def family(self) -> str:
        """The name's first word."""
        return self.stem.partition("-")[0]


def version_of(name: str) -> Version | None:
    """The version in a canonical name, if it has one."""
    found = _VERSION.fullmatch(name)
    return found and Version(found[1], (int(found[2]), int(found[3] or 0)), found[4])
