"""One HTTP request on its way through the transport: what to send first, and after each error.

It does no I/O, so that the sync and the async transport share all of their logic.
"""

import json
import re
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from ._apis import Api
from ._apis.anthropic import BETA_HEADER, interleaves, is_strict_version
from ._base.errors import EffortError
from ._base.tiers import Setting
from ._base.warn import warn
from ._body.edits import rewrite
from ._recovery.recover import recovery_for
from ._registry.api_choice import api_at
from ._registry.registry import Registry
from ._translate.functions import plan_of, reading_of
from ._translate.plan import Plan

MAX_RESENDS = 4

# With any of these the body's exact bytes matter, as they are signed, hashed or compressed.
_SEALING_HEADERS = (
    *("x-amz-content-sha256", "signature", "content-digest", "digest", "content-md5"),
    "content-encoding",
)
_SIGNING_SCHEMES = ("aws4-", "hmac", "signature", "tc3-", "acs3-", "bce-auth")
# Gemini's and Vertex's, Bedrock's, and Azure's.
_MODEL_IN_PATH = re.compile(r"/models/([^/]+):\w+$|/model/(.+)/[\w-]+$|/deployments/([^/]+)/")
_NOT_A_MODEL = "count-tokens"  # Vertex counts tokens at a path that looks like a model's.


class Exchange:
    """`request` is what to send now, and `lessons` is what its errors have taught so far."""

    def __init__(
        self, original: Any, body: dict[str, Any], model: str, provider: Any, api: Api
    ) -> None:
        self._original = self.request = original
        self._unchanged = self._body = body
        self._model, self._provider, self._api = model, provider, api.name
        self._betas = original.headers.get_list(BETA_HEADER, split_commas=True)
        from_headers = {
            "versioned": is_strict_version(original.headers.get("anthropic-version")),
            "interleaved": interleaves(self._betas),
        }
        self._given = tuple(item for item in from_headers.items() if item[1])
        self._resends = 0
        self.lessons: dict[Any, Any] = {}

    @staticmethod
    def may_concern(request: Any) -> bool:
        """Whether a request is worth reading: JSON, posted to a chat API, and not sealed."""
        headers = request.headers
        return (
            request.method == "POST"
            and api_at(request.url.path.lower()) is not None
            and "json" in headers.get("content-type", "application/json").lower()
            and not any(name in headers for name in _SEALING_HEADERS)
            and not headers.get("authorization", "").lower().startswith(_SIGNING_SCHEMES)
        )

    def translate(self, setting: Setting | None, registry: Registry) -> None:
        """Make the first request."""
        self._registry = registry
        plan, edits = self._plan(setting)
        if plan.warning:
            warn(plan.warning)
        self._prepare(rewrite(self._body, edits, self._body), plan)

    def recover(self, error: bytes) -> bool:
        """Make the next request after this error, and say whether there is one."""
        if self._resends == MAX_RESENDS:
            return False
        before, said = self._registry, _parsed(error)
        recovery = None
        with suppress(EffortError):  # The provider's own error tells the caller more than ours.
            recovery = recovery_for(
                self._body,
                self._model,
                said if isinstance(said, dict | list) else error,
                self._provider,
                self._api,
                before,
                self._given,
            )
        if recovery is None:
            return False
        self._resends += 1
        self._body, self._registry = recovery.body, recovery.registry
        known = before._tables.lessons
        learned = recovery.registry._tables.lessons.items()
        self.lessons |= {place: lesson for place, lesson in learned if known.get(place) != lesson}
        done = dict.fromkeys(re.sub(r"\.\d+", ".*", change.path) for change in recovery.changes)
        warn(f"{self._model} refused the request; it is sent again with {', '.join(done)} changed")
        self._prepare(recovery.body, self._plan(None)[0])
        return True

    def _plan(self, setting: Setting | None) -> tuple[Plan, Any]:
        body, registry = self._body, self._registry
        reading = reading_of(
            body, self._model, setting, self._provider, self._api, registry, self._given
        )
        return plan_of(body, reading, registry)

    def _prepare(self, body: dict[str, Any], plan: Plan) -> None:
        """Put a body, and the betas that it needs, into a copy of the caller's request."""
        original, self._body = self._original, body
        needed = plan.headers[BETA_HEADER].split(",") if plan.headers else []
        missing = [beta for beta in needed if beta not in self._betas]
        if body == self._unchanged and not missing:
            self.request = original
            return
        headers = original.headers.copy()
        for name in ("content-length", "transfer-encoding"):
            headers.pop(name, None)
        if missing:
            headers[BETA_HEADER] = ",".join([*self._betas, *missing])
        # A lone surrogate has no UTF-8, and its escape is the same in Python and in JSON.
        text = json.dumps(body, ensure_ascii=False, separators=(",", ":"))
        self.request = type(original)(
            original.method,
            original.url,
            headers=headers,
            content=text.encode(errors="backslashreplace"),
            extensions=original.extensions,
        )


def start_exchange(
    request: Any, setting: Setting | None, provider: Any, registry: Registry
) -> Exchange | None:
    """The exchange for a request that has been read, or None to forward it as it is."""
    url, body = request.url, _parsed(request.content)
    api = api_at(url.path.lower())
    if api is None or not isinstance(body, dict):
        return None
    # The query and the user part are left out, as either may hold a key.
    provider = provider or f"{url.scheme}://{url.netloc.decode()}{url.path}"
    try:
        model = _model_of(body, url.path, provider, registry)
        if model is None:
            return None
        exchange = Exchange(request, body, model, provider, api)
        exchange.translate(setting, registry)
    except EffortError as error:
        warn(f"the request is sent as it is: {error}")
        return None
    return exchange


def _parsed(content: bytes) -> object:
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        return None


def _model_of(body: dict[str, Any], path: str, provider: Any, registry: Registry) -> str | None:
    """The id in the body or in the path. Of two, the one that the table knows."""
    found = _MODEL_IN_PATH.search(path)
    in_path = unquote("".join(found.groups(""))) if found else None
    if in_path == _NOT_A_MODEL:
        return None
    ids = [model for model in (body.get("model"), in_path) if isinstance(model, str) and model]
    if len(ids) == 2 and not registry._endpoint(ids[0], provider).capabilities.known:
        return ids[1]
    return ids[0] if ids else None
