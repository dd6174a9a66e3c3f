"""One line that sets the effort on the client you already have: `attach(client, "high")`.

Nothing here opens a connection or imports an SDK that the program has not. The core never
imports this package.
"""

from collections.abc import Callable

from .._base.tiers import TierLike
from .._errors import ArgumentError
from .._registry.registry import Registry
from .._translate.translation import Translation
from . import _botocore, _genai, _httpx, _stainless
from ._hooks import hook_into
from ._link import Link, TierSource, effort

__all__ = ["Link", "attach", "effort"]

# Each gives the methods to wrap in a target of its kind, and none for any other.
_ADAPTERS = (_genai.places_in, _botocore.places_in, _httpx.places_in, _stainless.places_in)
_WHAT_WORKS = (
    "attach takes a client or the package of openai, anthropic or an SDK from their generator such"
    " as groq, of google.genai, of boto3 (bedrock-runtime) or botocore, or of httpx or httpx2. It"
    " also takes a client of mistralai, cohere or ollama. For a framework, attach the package that"
    " it calls; docs/clients.md lists them, with the oldest versions that work"
)


def attach(
    target: object,
    tier: TierSource = None,
    *,
    override: bool | None = None,
    ceiling: TierLike | None = None,
    provider: object = None,
    registry: Registry | None = None,
    strict: bool = False,
    on_request: Callable[[Translation], object] | None = None,
) -> Link:
    """Translate every model request of a client, or of all the clients of a package.

    `target` is changed in place, and `tier` may be a function that is called for each request.
    A request's own effort beats `tier` unless `override` is true. If the host refuses what we
    made of a request and no remedy is left, the request is sent as it was written.
    """
    link = Link(
        tier,
        override=override,
        ceiling=ceiling,
        provider=provider,
        registry=registry,
        strict=strict,
        on_request=on_request,
    )
    # Only its name is shown, as a client's repr may hold its key.
    name = getattr(target, "__name__", f"a {type(target).__name__}")
    try:
        places = next(filter(None, (places_in(target) for places_in in _ADAPTERS)), [])
        for place in places:
            getattr(place.owner, place.method)
    except (AttributeError, ImportError) as error:
        raise ArgumentError(
            f"cannot attach to this version of {name} ({error}); {_WHAT_WORKS}"
        ) from None
    if not places:
        raise ArgumentError(f"cannot attach to {name}; {_WHAT_WORKS}")
    for place in places:
        hook_into(place, link)
    return link
