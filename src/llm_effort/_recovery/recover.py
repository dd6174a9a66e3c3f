"""From a refused request and its error to the request to send next."""

from typing import Any

from attrs import evolve, frozen

from .._base.errors import NoValidRequestError
from .._base.schema import EMPTY
from .._body.edits import Change, changes, differences, rewrite
from .._body.nodes import Body, as_body
from .._registry.registry import Registry, chosen
from .._translate.functions import Translation, account_of, plan_of, reading_of, request_of
from .._translate.reading import Options
from .lessons import narrowed
from .wordings import error_text, finding_in


@frozen
class Recovery:
    """The body to send next, how it differs from the refused one, and what was learned.

    Pass `registry` to later calls, so that they are right the first time and a loop ends.
    """

    body: dict[str, Any]
    changes: tuple[Change, ...]
    registry: Registry
    translation: Translation


def recover(
    body: Body,
    model: str,
    error: object,
    *,
    provider: object = None,
    api: str | None = None,
    registry: Registry | None = None,
) -> Recovery | None:
    """Work out what to send after a provider has refused `body`.

    `error` is its text, an SDK's exception or a parsed error body. Returns None if the error is
    about something else, or if nothing is left to try. The text of the conversation, the tools
    and the size of the output cap are never changed.
    """
    return recovery_for(as_body(body), model, error, provider, api, chosen(registry), Options())


def recovery_for(
    body: dict[str, Any],
    model: str,
    error: object,
    provider: object,
    api: str | None,
    registry: Registry,
    given: Options,
) -> Recovery | None:
    """`recover`, for a caller that also knows conditions from the request's headers."""
    from .remedies import REMEDIES, Refusal  # Only a program that meets an error pays for these.

    reading = reading_of(body, model, None, provider, api, registry, given)
    finding = finding_in(error_text(error))
    if finding is None:
        return None
    endpoint = reading.endpoint
    taught = registry._tables.lessons.get(endpoint.place, EMPTY)
    remedy = REMEDIES[finding.kind](Refusal(body, request_of(body, reading), finding, taught))
    if remedy is None:
        return None

    learned = registry._with_lesson(endpoint, narrowed(remedy.lesson, taught))
    edited = rewrite(body, remedy.edits, body)
    reading = reading_of(
        edited, model, remedy.setting, provider, endpoint.place.api, learned, given
    )
    try:
        plan, edits = plan_of(edited, reading, learned)
    except NoValidRequestError:
        return None
    if remedy.setting is False and plan.tier is not False:
        return None
    result = rewrite(edited, edits, edited)
    steps = [*changes(body, remedy.edits, body), *changes(edited, edits, edited)]
    made = tuple(differences(body, result, steps))
    account = evolve(account_of(edited, model, plan, edits), changes=made)
    return Recovery(result, made, learned, account) if made else None
