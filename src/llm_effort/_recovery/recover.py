"""From a refused request and its error to the request to send next."""

from typing import Any

from attrs import evolve, frozen

from .._apis import ApiName
from .._base.notes import Code
from .._base.schema import EMPTY
from .._base.tiers import TierLike
from .._body.changes import Change, changes, differences
from .._body.edits import rewrite
from .._body.nodes import Body, as_body
from .._core.formats import TABLE
from .._registry.registry import Registry, chosen, tables_of
from .._registry.tables import Passing, Tables
from .._translate.explain import account_of
from .._translate.functions import plan_of, reading_of
from .._translate.reading import Options, options_for, reader_for
from .._translate.request import Request
from .._translate.translation import Translation

# Only a program that meets an error pays for these.
lazy from .error_text import error_text
lazy from .lessons import narrowed
lazy from .remedies import REMEDIES, Refusal
lazy from .remedies.refusal import Remedy
lazy from .wordings import Finding, finding_for


@frozen
class Recovery:
    """The body to send next, how it differs from the refused one, and what was learned.

    Pass `registry` to the next `recover`, so that a loop ends, and to other calls once the body
    has been accepted. `translation` has the tier, the notes and the headers of that body.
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
    api: ApiName | None = None,
    registry: Registry | None = None,
    ceiling: TierLike | None = None,
) -> Recovery | None:
    """Work out what to send after a provider has refused `body`.

    `error` is its text, an SDK's exception or a parsed error body. Returns None if the error is
    about something else, or if nothing is left to try. The text of the conversation, the tools
    and the size of the output cap are never changed.
    """
    options = options_for(registry, ceiling)
    return recovery_for(as_body(body), model, error, provider, api, chosen(registry), options)


def recovery_for(
    body: dict[str, Any],
    model: str,
    error: object,
    provider: object,
    api: str | None,
    registry: Registry,
    options: Options,
    is_last_try: bool = False,
) -> Recovery | None:
    """`recover`, for a client, which knows more than the body and does not try for ever."""

    def request_for(body: dict[str, Any], tables: Tables, api: str | None) -> Request:
        endpoint = reading_of(body, model, None, provider, api, tables, options).endpoint
        keys = tables.top_keys.intersection(body)
        reader = reader_for(endpoint, keys, options.given, every_parameter=True)
        return Request(endpoint, reader.outline(body))

    tables = tables_of(registry)
    untaught = request_for(body, tables, api)
    finding = finding_for(error_text(error), body)
    if finding is None:
        return None
    place = untaught.endpoint.place
    now = tables
    if tables.passing and tables.passing.is_for(place, untaught.outline.values):
        now = tables.with_lessons({place: tables.passing.facts})
    request = untaught if now is tables else request_for(body, now, place.api)
    taught = now.lessons.get(place, EMPTY)
    remedy = REMEDIES[finding.kind](Refusal(body, request, finding, taught, is_last_try))
    if remedy is None:
        return None

    lesson = narrowed(remedy.lesson, taught)
    # A lesson repeats what is already known, so none is drawn on top of passing facts.
    lasts = now is tables and _is_about_the_model(finding, body, request)
    learned = tables.with_lesson(request.endpoint, lesson) if lasts else tables
    now = learned if lasts else now.with_lesson(request.endpoint, lesson)
    now = now.with_lesson(request.endpoint, remedy.for_now)
    account = _translated(body, model, remedy, provider, place.api, now, options)
    if account is None:
        return None
    if now is not learned:
        outline = request_for(account.body, learned, place.api).outline
        learned = evolve(learned, passing=Passing(place, outline.values, now.lessons[place]))
    registry = registry if learned is tables else Registry(learned)
    return Recovery(account.body, account.changes, registry, account)


def _is_about_the_model(finding: Finding, body: Body, request: Request) -> bool:
    """A refusal that depends on another value, an account or a route teaches nothing."""
    picks_route = any(body.get(key) for key in TABLE["effort"]["routing"])
    is_router = request.endpoint.place.model.rpartition("/")[2] in TABLE["effort"]["routers"]
    return not (finding.is_qualified or picks_route or is_router)


def _translated(
    body: dict[str, Any],
    model: str,
    remedy: Remedy,
    provider: object,
    api: str,
    tables: Tables,
    options: Options,
) -> Translation | None:
    """Make the remedy's edits and run the rules, unless that gives nothing new to send."""
    edited = rewrite(body, remedy.edits)
    options = options.plus(remedy.given)
    reading = reading_of(edited, model, remedy.setting, provider, api, tables, options)
    plan, edits = plan_of(edited, reading, tables)
    is_hopeless = any(note.code == Code.NO_VALID_REQUEST for note in plan.notes)
    if is_hopeless or (remedy.setting is False and plan.tier is not False):
        return None
    account = account_of(edited, model, plan, edits)
    made = tuple(differences(body, account.body, [*changes(body, remedy.edits), *account.changes]))
    return evolve(account, changes=made) if made else None
