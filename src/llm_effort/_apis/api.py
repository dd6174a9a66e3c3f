"""The record that describes one shape of request body, and the records inside it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from .._base.schema import EMPTY
from .._body.edits import Edit, Tree
from .._body.nodes import Path
from .._body.outline import Question
from .replies import ReplyReader

type ApiName = Literal[
    "openai-chat",
    "openai-responses",
    "anthropic-messages",
    "bedrock-converse",
    "gemini",
    "gemini-interactions",
    "ollama",
]
type Turns = Sequence[Any]
type Turn = Mapping[str, Any]


class Repair(NamedTuple):
    """A fix to a conversation that rows switch on by name.

    `edits` takes the turns and returns their edits by position, or one for all. `when` is written
    like a key of a row's `refuses`, such as "thinking+tools".
    """

    edits: Callable[[Turns], Tree | Edit]
    when: str = "always"


class EffortTurn(NamedTuple):
    """A kind of history item that changes the effort from that point on."""

    name: str  # What a row's `outranked_by` calls it.
    blank: Mapping[str, Any]  # The item without its effort. Its first entry identifies it.
    effort: Path
    instead: Path = ()  # What it may hold in place of an effort, and never beside one.
    beta: str = ""
    may_be_adjacent: bool = False
    may_be_off: bool = False
    unless: tuple[str, ...] = ()  # Conditions under which the API refuses it.
    unseen_after: tuple[str, ...] = ()  # Keys that point to earlier turns kept by the host.


class Threads(NamedTuple):
    """How a body continues a conversation that the host keeps with the settings it began with."""

    key: str
    previous: str  # The key inside that one which holds the id of the last response.
    fixed: tuple[str, ...]  # The keys that we may edit and that must never change.


class Api(NamedTuple):
    """Where one API's bodies keep everything but the effort, whose place depends on the host.

    All paths are dotted and start at the top of the body.
    """

    name: ApiName
    home: str  # The host to assume when the model's own does not serve this API.
    turns: str  # The key of the conversation.
    reply: ReplyReader

    # Recognising it. `marks` count towards it, and `telltales` are keys that no other API has.
    marks: tuple[str, ...]
    endpoints: tuple[str, ...]  # Globs for the path of a request's whole URL.
    telltales: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    base_paths: tuple[str, ...] = ()  # Globs for the path of a base URL that names it.
    hint_paths: tuple[str, ...] = ()  # The same, for one that only suggests it.

    # The output cap: the paths where it may be, and the one that it must be moved to, if any.
    cap_paths: tuple[str, ...] = ()
    cap: str = ""
    # The paths of each sampling parameter that is not at the top under its own name.
    sampling: Mapping[str, tuple[str, ...]] = EMPTY
    root: str = ""  # The object that holds the model's own fields, if it is not the body.
    extensible: bool = False  # Hosts add fields of their own under the root.
    effort_varies: bool = False  # Hosts also differ in where the effort goes.
    foreign: tuple[str, ...] = ()  # Another API's effort fields, which no host reads on this one.

    conditions: Mapping[str, Question] = EMPTY  # How to tell each. One left out never holds.
    repairs: Mapping[str, Repair] = EMPTY
    # Removes or replaces signed reasoning, once a host has said that it cannot read it.
    forget_reasoning: Callable[[Turns], Tree] = lambda turns: {}
    # Its own kind of effort turn, then any of another API that can be left in the same list.
    effort_turns: tuple[EffortTurn, ...] = ()
    # Whether a last turn leaves a tool loop open.
    awaits_tool: Callable[[Turn], bool] | None = None
    threads: Threads | None = None
    betas: Mapping[str, str] = EMPTY  # The beta that a field needs, by the field's path.
    beta_list: str = ""  # Where the body lists its betas, if it can.

    # What the official SDK takes as keywords, if it has an `extra_body` for everything else.
    sdk_keywords: tuple[str, ...] = ()
    sdk_lacks: tuple[str, ...] = ()

    def under_root(self, path: str) -> str:
        """The full path of a field that a format names."""
        return f"{self.root}.{path}" if self.root else path

    def paths_of(self, parameter: str) -> tuple[str, ...]:
        """The full paths of a sampling parameter."""
        return self.sampling.get(parameter, (parameter,))
