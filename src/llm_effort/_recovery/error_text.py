"""The text of an error, in whatever form it came, and of the request that it may quote."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from .._body.nodes import as_list, as_mapping
from .._errors import wrong_type

MAX_MESSAGE = 100_000


def error_text(error: object) -> str:
    """The text of an error that came as a string, bytes, an exception or a parsed body."""
    if not isinstance(error, str | bytes | BaseException | Mapping | list):
        raise wrong_type("the error", "a string, an exception or a parsed error body", error)
    pieces, length = [], 0
    for piece in _pieces(error, depth=0):
        pieces.append(piece)
        length += len(piece) + 1
        if length > MAX_MESSAGE:
            break
    return " ".join(pieces)[:MAX_MESSAGE]


def _pieces(node: Any, depth: int) -> Iterator[str]:
    if depth > 12:
        return
    if isinstance(node, bytes):
        yield node.decode(errors="replace")
    elif isinstance(node, BaseException):
        body = getattr(node, "body", None)  # Where the openai and anthropic packages keep it.
        yield from _pieces(body if isinstance(body, Mapping | list) else str(node), depth + 1)
        yield from _pieces(_text_of(getattr(node, "response", None)) if not body else "", depth)
    elif isinstance(node, Mapping):
        if isinstance(node.get("loc"), list | tuple):  # pydantic's path to a field.
            yield ".".join(map(str, node["loc"])) + ":"
        for key, value in node.items():
            if key not in ("input", "loc"):  # `input` is the caller's own text, echoed.
                yield from _pieces(value, depth + 1)
    elif isinstance(node, list | tuple):
        for item in node:
            yield from _pieces(item, depth + 1)
    elif isinstance(node, str) and node:
        yield node if node[-1] in ".:" or not depth else f"{node};"


def _text_of(response: object) -> str:
    """The body of an HTTP library's response, which its status errors leave out."""
    try:
        return str(getattr(response, "text", ""))
    except RuntimeError:  # httpx raises for a stream that nobody has read.
        return ""


def plain(text: str) -> str:
    """The text as the wordings expect it. Gateways nest errors, and so escape them many times."""
    text = re.sub(r"\\+", "\\\\", text)
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), text).lower()
    text = re.sub(r"\\[nt]|\(default\)", " ", text)
    text = " ".join(re.sub("[\\\\\"'`‘’“”]", "", text).split())  # noqa: RUF001
    text = re.sub(
        r"(?<=[^\x00-\x7f])(?=[a-z])|(?<=[a-z])(?=[^\x00-\x7f])", " ", text
    )  # Chinese has no spaces.
    text = re.sub(r"\[(\d*)\](?=\.)", r".\1", text)
    return re.sub(r"loc: ?[\[(]([\w, ]{1,200})[\])], ?msg: ?", _as_path, text)


def _as_path(location: re.Match[str]) -> str:
    return ".".join(location[1].replace(",", " ").split()) + ": "


def strings_in(body: object) -> Iterator[str]:
    """Every string in a body, however deep."""
    nodes, seen = [body], set()
    while nodes:
        node = nodes.pop()
        if isinstance(node, str):
            yield node
        elif id(node) not in seen:  # A body that holds itself is the SDK's to refuse.
            seen.add(id(node))
            nodes += (*as_list(node), *as_mapping(node).values())
