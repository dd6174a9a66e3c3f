"""The fields that cannot stand beside an effort, whatever the body."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from .._apis.conditions import CONDITIONS
from .._body.nodes import holders_of, snake_case
from .capabilities import Capabilities

STALE = "left from another effort, model or host"


class Removal(NamedTuple):
    """A field that must go. `list[word]` stands for the list's items that start with the word."""

    path: str
    reason: str
    when: tuple[str, ...] = ()  # Conditions that the body must meet.
    word: str = ""  # If given, only this value is removed.
    parameter: str = ""  # The sampling parameter at this path.


def stale_beside(written: Iterable[str], caps: Capabilities) -> Iterator[Removal]:
    """Every reasoning setting of any host, but for those that this one is sent or keeps."""
    staying = holders_of((*written, *(caps.kept_options if caps.reasons else ())))
    paths = caps.vocabulary.paths
    return (Removal(path, STALE) for path in paths if snake_case(path) not in staying)


@lru_cache(maxsize=1024)
def refused_in(modes: frozenset[str], caps: Capabilities) -> tuple[Removal, ...]:
    """What this endpoint is known to refuse in these modes."""
    api, removals = caps.shape, []
    for refusal in caps.restrictions.find("refused", "field"):
        path, word = api.under_root(refusal.name), "".join(refusal.values)
        removals.append(Removal(path, "refused by this model", word=word))
    for path in caps.wire.off_clears if "off" in modes and caps.reasons else ():
        removals.append(Removal(api.under_root(path), "refused with reasoning off"))
    for refusal in caps.restrictions.find("refused", "parameter", given=modes.union(CONDITIONS)):
        when = tuple(word for word in refusal.when if word in CONDITIONS and word != "always")
        reason = (
            "refused while reasoning" if "thinking" in refusal.when else "refused by this model"
        )
        reason += "".join(f", given {CONDITIONS[name].says}" for name in when)
        paths = api.paths_of(refusal.name)
        removals += (Removal(path, reason, when, parameter=refusal.name) for path in paths)
    return tuple(removals)
