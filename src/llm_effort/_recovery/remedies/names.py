"""Matches the field names in an error with the fields that the request held.

Providers name a field by its whole path or by its end, in either style of key.
"""

import re
from collections.abc import Iterable

from ..._apis import CHAT
from ..._body.nodes import dotted, split
from ..._core.formats import BLOCKS, OPTIONS, SAMPLING, everywhere
from ..._translate.request import Request

# What validators put in a path beside the keys: the body itself, and the tag of a union's member.
_NOT_KEYS = re.compile(r"^(?:body|request)\.|(?<=\.)(?:enabled|adaptive|disabled)\.")
_TELLING = re.compile("think|thought|reason|effort|budget|prompt|template|outputconfig|venice")


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", _NOT_KEYS.sub("", name.lower()))


def _is_named(path: str, names: Iterable[str]) -> bool:
    """Whether one of the names is this path, or an end of it that could mean nothing else."""
    keys = split(path)
    # A template's variables share their names with top-level fields, which an error means first.
    starts = range(1 if "template" in keys[0] else len(keys))
    ends = {_letters(dotted(keys[start:])) for start in starts}
    return any(name in ends and _TELLING.search(name) for name in map(_letters, names))


def settings_named(names: Iterable[str], request: Request) -> list[str]:
    """The reasoning settings that the request held under these names."""
    outline = request.outline
    held = [own.name for own in request.fields]
    held += (dotted(f.path) for path in everywhere((*OPTIONS, *BLOCKS)) for f in outline.at(path))
    if named := [path for path in held if _is_named(path, names)]:
        return [*dict.fromkeys(named)]
    # An object such as `output_config` also holds other things, so only its effort fields go.
    ours = map(request.caps.shape.under_root, request.caps.wire.paths)
    inside = [path for path in (*held, *ours) if _is_named(path.rpartition(".")[0], names)]
    return [*dict.fromkeys(inside)] if any(path in held for path in inside) else []


def parameters_named(names: Iterable[str], request: Request) -> list[str]:
    """The sampling parameters that the request held under these names."""
    wanted = {_letters(name.rpartition(".")[2]) for name in names if name.count(".") < 3}
    wanted |= {f"top{name}" for name in wanted}  # `logprobs` also speaks for `top_logprobs`.
    held = []
    for parameter in SAMPLING:
        paths = request.caps.shape.paths_of(parameter)
        spellings = {_letters(parameter), *(_letters(split(path)[-1]) for path in paths)}
        if spellings & wanted and any(map(request.outline.has, paths)):
            held.append(parameter)
    return held


def cap_named(names: Iterable[str], request: Request) -> str | None:
    """Chat's other name for the output cap, if the request held it under a refused one."""
    if request.caps.shape is CHAT:
        for refused, other in (CHAT.cap_paths, reversed(CHAT.cap_paths)):
            if _letters(refused) in map(_letters, names) and request.outline.has(refused):
                return other
    return None
