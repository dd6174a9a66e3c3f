"""Bodies and helpers that the tests share."""

from llm_effort import ABSENT, explain_request

TIERS = ["low", "medium", "high", "xhigh", "max"]
USER = {"role": "user", "content": "Hi"}
CHAT = {"messages": [USER]}
MESSAGES = {"max_tokens": 64000, "messages": [USER]}
RESPONSES = {"input": "Hi"}
GEMINI = {"contents": [{"role": "user", "parts": [{"text": "Hi"}]}]}
CONVERSE = {"messages": [{"role": "user", "content": [{"text": "Hi"}]}]}
BODIES = {
    "openai-chat": CHAT,
    "openai-responses": RESPONSES,
    "anthropic-messages": MESSAGES,
    "bedrock-converse": CONVERSE,
    "gemini": GEMINI,
    "gemini-interactions": RESPONSES,
    "ollama": CHAT,
}
TOOLS = [{"type": "function", "function": {"name": "calc", "parameters": {"type": "object"}}}]
CALL = {"id": "call_1", "type": "function", "function": {"name": "calc", "arguments": "{}"}}


def flat(word):
    return {"reasoning_effort": word}


def nested(word):
    return {"reasoning": {"effort": word}}


def level(word):
    return {"output_config": {"effort": word}}


def budget(tokens):
    return {"thinking": {"type": "enabled", "budget_tokens": tokens}}


def config(**fields):
    return {"generationConfig": {"thinkingConfig": fields}}


def update(word):
    return {"type": "configuration_update", "reasoning": {"effort": word}}


def at(node, path):
    for key in path.split("."):
        try:
            node = node[int(key) if isinstance(node, list) else key]
        except LookupError, TypeError:
            return ABSENT
    return node


def unshared(node):
    """A deep copy in which no part stands twice."""
    if isinstance(node, dict):
        return {key: unshared(value) for key, value in node.items()}
    return [unshared(item) for item in node] if isinstance(node, list) else node


def replay(body, changes):
    """Make the changes to a copy of the body, checking that each is a true difference."""
    out, holes = unshared(body), []
    for change in changes:
        assert change.reason
        assert repr(at(out, change.path)) == repr(change.before) != repr(change.after)
        *parents, key = change.path.split(".")
        node = out
        for parent in parents:
            node = node[int(parent)] if isinstance(node, list) else node.setdefault(parent, {})
        if isinstance(node, list):
            node[int(key)] = change.after
            holes.append(node)
        elif change.after is ABSENT:
            del node[key]
        else:
            node[key] = change.after
    for items in holes:
        items[:] = [item for item in items if item is not ABSENT]
    return out


def send(body, model, tier, **where):
    """Translate without warnings, and check that the changes account for the result."""
    translation = explain_request(body, model, tier, **where)
    assert replay(body, translation.changes) == translation.body
    return translation.body


def added(body, model, tier, **where):
    """The top-level fields of the result that differ from the input's."""
    out = send(body, model, tier, **where)
    return {key: value for key, value in out.items() if body.get(key, ABSENT) != value}


def unmet(body, expect):
    """The expectations of a case from a JSON file that a body does not meet."""
    allowed = {path: [value] for path, value in expect.get("equals", {}).items()}
    allowed |= {path: [None] for path in expect.get("absent", [])} | expect.get("one_of", {})
    wrong = [
        path
        for path, values in allowed.items()
        if at(body, path) not in [ABSENT if value is None else value for value in values]
    ]
    return wrong + [a for a, b in expect.get("less_than", []) if not at(body, a) < at(body, b)]
