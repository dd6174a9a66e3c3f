"""The keyword arguments of boto3's `invoke_model`, which hold a request as JSON text."""

from typing import Any

from attrs import evolve

from .._apis import CHAT
from .._apis.bedrock import CONVERSE, invoked_api
from .._base.notes import Code, Note
from .._base.tiers import SettingLike
from .._body.edits import rewrite
from .._body.nodes import as_body
from .._body.text import parsed, serialised
from .._registry.tables import Tables
from .functions import plan_of, reading_of
from .plan import Plan
from .reading import Options

_OUT_OF_REACH = Note(
    Code.UNTRANSLATED, "the request is left as it is: its effort can only be set on Converse"
)


def is_invocation(kwargs: dict[str, Any]) -> bool:
    """Whether these are the keywords of `invoke_model` or of its streaming twin."""
    return "modelId" in kwargs and "body" in kwargs


def translated_invocation(
    kwargs: dict[str, Any],
    model: str,
    tier: SettingLike | None,
    provider: object,
    api: str | None,
    tables: Tables,
    options: Options,
) -> tuple[dict[str, Any], Plan]:
    """The keywords with their body translated. Text stays text, and a file becomes its bytes."""
    text = kwargs["body"].read() if hasattr(kwargs["body"], "read") else kwargs["body"]
    body = as_body(parsed(text) if isinstance(text, str | bytes | bytearray) else None)
    shape = invoked_api(body)
    # A client of boto3 calls Bedrock, whatever its URL.
    host = provider if isinstance(provider, str) else CONVERSE.home
    reading = reading_of(body, model, tier, host, api or (shape or CHAT).name, tables, options)
    plan, edits = plan_of(body, reading, tables)
    if not (shape or api):
        is_wanted = reading.setting is not None or plan.endpoint.capabilities.ceiling
        plan = evolve(plan, warning=f"{model}: {_OUT_OF_REACH}" if is_wanted else "", error="")
    elif edits:
        data = serialised(rewrite(body, edits))
        text = data.decode() if isinstance(text, str) else data
    return {**kwargs, "body": text}, plan
