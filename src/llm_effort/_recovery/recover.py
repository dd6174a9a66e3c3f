"""From a refused request and its error to the request to send next."""

from typing import Any

from attrs import evolve, frozen

from .._base.notes import Code
from .._base.schema import EMPTY
from .._body.edits import Change, changes, differences, rewrite
from .._body.nodes import Body, as_body
from .._registry.registry import Registry, chosen, tables_of
from .._translate.functions import account_of, plan_of, reading_of
from .._translate.reading import Options, reader_for
from .._translate.request import Request
from .._translate.translation import Translation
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
    options: Options,
) -> Recovery | None:
    """`recover`, for a caller that also knows conditions from the request's headers."""
    from .remedies import REMEDIES, Refusal  # Only a program that meets an error pays for these.

    tables = tables_of(registry)
    endpoint = reading_of(body, model, None, provider, api, tables, options).endpoint
    finding = finding_in(error_text(error))
    if finding is None:
        return None
    keys = tables.top_keys.intersection(body)
    outline = reader_for(endpoint, keys, options.given, every_parameter=True).outline(body)
    taught = tables.lessons.get(endpoint.place, EMPTY)
    remedy = REMEDIES[finding.kind](Refusal(body, Request(endpoint, outline), finding, taught))
    if remedy is None:
        return None

    learned = tables.with_lesson(endpoint, narrowed(remedy.lesson, taught))
    for_now = learned.with_lesson(endpoint, remedy.for_now)
    edited = rewrite(body, remedy.edits)
    options = options._replace(given=options.given + remedy.given)
    where = provider, endpoint.place.api, for_now, options
    plan, edits = plan_of(edited, reading_of(edited, model, remedy.setting, *where), for_now)
    is_hopeless = any(note.code == Code.NO_VALID_REQUEST for note in plan.notes)
    if is_hopeless or (remedy.setting is False and plan.tier is not False):
        return None
    account = account_of(edited, model, plan, edits)
    made = tuple(differences(body, account.body, [*changes(body, remedy.edits), *account.changes]))
    registry = registry if learned is tables else Registry(learned)
    return Recovery(account.body, made, registry, evolve(account, changes=made)) if made else None
