"""Compares the table with the catalog in the npm package @earendil-works/pi-ai, read as data.

An entry states levels if it has a `thinkingLevelMap` and does not say that the host takes no
level. It agrees if the five tiers that it offers, as words on the wire, are exactly the ones that
the table has for that id, host and API. A model that the table lacks counts as a disagreement.
"""

import json
import tarfile

from llm_effort import capabilities_for

TIERS = ("low", "medium", "high", "xhigh", "max")
APIS = {
    "anthropic-messages": "anthropic-messages",
    "azure-openai-responses": "openai-responses",
    "bedrock-converse-stream": "bedrock-converse",
    "google-generative-ai": "gemini",
    "google-interactions": "gemini-interactions",
    "google-vertex": "gemini",
    "mistral-conversations": "openai-chat",
    "openai-codex-responses": "openai-responses",
    "openai-completions": "openai-chat",
    "openai-responses": "openai-responses",
}


def entries(package):
    """Every chat model of every provider in the packed npm package."""
    with tarfile.open(package) as archive:
        for member in archive:
            if "/providers/data/" in member.name and not member.name.endswith(".manifest.json"):
                for models in json.load(archive.extractfile(member)).values():
                    yield from (model for model in models.values() if model.get("type") == "chat")


def stated(entry):
    """The tiers that pi-ai sends for an entry, or None if it states none."""
    words = entry.get("thinkingLevelMap")
    if not words or entry.get("compat", {}).get("supportsReasoningEffort") is False:
        return None
    # pi-ai offers low to high unless they are null, and the top two only if they are listed.
    sent = {words.get(tier, tier if tier in TIERS[:3] else None) for tier in TIERS}
    return {str(word).lower() for word in sent} & {*TIERS}


def compare(package):
    """For each entry that states levels on a host of the table: its name, and any difference."""
    for entry in entries(package):
        theirs, api = stated(entry), APIS.get(entry["api"])
        if theirs is None or api is None:
            continue
        host = entry["baseUrl"].replace("{", "").replace("}", "") or entry["provider"]
        caps = capabilities_for(entry["id"], provider=host, api=api)
        if caps.provider == "compatible":
            continue
        ours = {caps.spellings.get(tier.value, tier.value) for tier in caps.tiers} & {*TIERS}
        if not caps.known:
            difference = "no row"
        else:
            difference = "" if ours == theirs else f"pi-ai {sorted(theirs)}, ours {sorted(ours)}"
        yield f"{entry['provider']}/{entry['id']}", difference
