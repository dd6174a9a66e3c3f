"""One request to one model, from its first translation to the answer that ends it."""

import re
from collections.abc import Sequence
from typing import Any

from attrs import evolve

from .._apis import Api
from .._apis.anthropic import BETA_HEADER, betas_in
from .._apis.signed import forgetting, signed_turns
from .._apis.turns import find_effort_turns
from .._base.notes import Code, Note
from .._base.tiers import Setting, setting_name
from .._base.warn import warn_in_program
from .._body.changes import Change, changes, differences
from .._body.edits import Tree, rewrite
from .._body.nodes import ABSENT, Body, as_list, first_of
from .._errors import ArgumentError, EffortError, brief
from .._recovery.recover import recovery_for
from .._registry.endpoints import Place
from .._registry.registry import Registry, capabilities_for, tables_of
from .._translate.as_written import is_within_ceiling
from .._translate.explain import account_of
from .._translate.functions import plan_of, reading_of, request_of
from .._translate.learned import LEARNED
from .._translate.plan import Plan
from .._translate.reading import Options
from .._translate.translation import Translation, is_setting
from ._link import BLOCK, Link
from ._outgoing import Outgoing
from ._threads import Thread, remember_thread, thread_of

# Stands for the model of a body that names none, as for a server that has only one.
UNNAMED = "unnamed"


def model_of(own: Body, whole: Body, in_path: str | None, provider: Any, link: Link) -> str:
    """The id in the body or in the path. Of two, the one that the table knows."""
    named = own.get("model") or whole.get("model") or first_of(own.get("models"))
    if not (named and isinstance(named, str)):
        return in_path or UNNAMED
    if in_path and not capabilities_for(named, provider=provider, registry=link.registry).known:
        return in_path
    return named


class ModelRequest:
    """`own` is what the caller wrote. `body`, `betas` and `warning` are for the next attempt."""

    betas: Sequence[str] = ()
    _account: Translation | None = None  # It is only made if someone needs it.

    def __init__(
        self,
        link: Link,
        attached: Setting | None,
        registry: Registry,
        own: dict[str, Any],
        model: str,
        provider: Any,
        api: Api,
        options: Options,
    ) -> None:
        self._link, self.own, self._model = link, own, model
        self._provider, self._api, self._options = provider, api, options
        self._first_registry = self._registry = registry
        self._is_in_a_thread = api.threads is not None and bool(own.get(api.threads.key))
        if self._is_in_a_thread and (thread := thread_of(own, api, link)):
            self._continue(thread)
        else:
            self._setting, self._plan, self._edits = self._nearest_instruction(attached)
            self.body: dict[str, Any] = rewrite(own, self._edits)
            self.warning = self._plan.warning
            if self._plan.headers:
                self.betas = _betas(self._plan.headers)
        self._first_body = self.body
        if link.unreadable.values:
            self._forget_unreadable()

    def _signed(self, body: Body) -> dict[int, tuple[Place, int]]:
        signed = signed_turns(as_list(body.get(self._api.turns)), self._api)
        return {at: (self._plan.endpoint.place, digest) for at, digest in signed.items()}

    def _forget_unreadable(self) -> None:
        """Leave out the signed reasoning that this host has refused before."""
        api, body, known = self._api, self.body, self._link.unreadable.values
        if refused := {at for at, key in self._signed(body).items() if key in known}:
            edits = {api.turns: forgetting(refused, as_list(body[api.turns]), api)}
            made = (evolve(c, reason=c.reason + LEARNED) for c in changes(body, edits))
            account = self.translation()
            account = evolve(account, body=rewrite(body, edits), changes=(*account.changes, *made))
            self._take(account, self.warning)

    def _planned(self, setting: Setting | None, registry: Registry) -> tuple[Plan, Tree]:
        tables = tables_of(registry)
        own, api = self.own, self._api.name
        reading = reading_of(own, self._model, setting, self._provider, api, tables, self._options)
        return plan_of(own, reading, tables)

    def _nearest_instruction(self, attached: Setting | None) -> tuple[Setting | None, Plan, Tree]:
        """An `effort` block beats the request's own effort, which beats the attached tier."""
        block, link = BLOCK.get(), self._link
        setting = block[0] if block else attached
        plan, edits = self._planned(setting, self._registry)
        if plan.error:  # The table may be wrong, so the host gets the last word.
            return None, *self._planned(None, self._registry)
        if block or link.override or setting is None or not plan.replaces_own_effort:
            return setting, plan, edits
        plan, edits = self._planned(None, self._registry)
        if link.override is None and plan.requested != setting:
            link.override = False
            warn_in_program(
                f"a request to {self._model} has an effort of its own, which beats the attached"
                f" {setting_name(setting)}; if a framework wrote it, pass override=True to attach,"
                " and to keep this order in silence, pass override=False"
            )
        return None, plan, edits

    def _continue(self, thread: Thread) -> None:
        """A thread keeps the effort and the betas that it was created with."""
        self._options = self._options.plus(thread.given)
        self._setting = thread.setting
        self._plan, self._edits = self._planned(thread.setting, self._registry)
        turns = as_list(self.translation().body.get(self._api.turns))
        has_effort_turns = bool(find_effort_turns(turns, self._api.effort_turns))
        self._take(thread.holding(self.translation(), has_effort_turns))

    def translation(self) -> Translation:
        """The account of the next attempt, as against what the caller wrote."""
        if self._account is None:
            self._account = account_of(self.own, self._model, self._plan, self._edits)
        return self._account

    def _take(self, account: Translation, warning: str | None = None) -> None:
        self._account, self.body, self.betas = account, account.body, _betas(account.headers)
        if warning is None:
            warning = f"{self._model}: {'. Also, '.join(account.notes)}" if account.notes else ""
        self.warning = warning

    def recovers(self, error: object, is_last_try: bool) -> bool:
        """Make the next attempt from what an error says, if it says anything that helps."""
        where = self._provider, self._api.name, self._registry, self._options
        try:
            recovery = recovery_for(self.body, self._model, error, *where, is_last_try)
        except EffortError:  # The provider's own error tells the caller more than ours.
            return False
        if recovery is None:
            return False
        refused, mended = self.translation(), recovery.translation
        changed = ", ".join(dict.fromkeys(map(_described, recovery.changes)))
        note = Note(
            Code.RESENT, f"{self._model} refused the request; it is sent again with {changed}"
        )
        new_notes = [other for other in mended.notes if other not in refused.notes]
        made = differences(self.own, mended.body, [*refused.changes, *recovery.changes])
        account = evolve(
            mended, requested=refused.requested, changes=(*made,), notes=(note, *mended.notes)
        )
        self._registry = recovery.registry
        self._take(account, ". Also, ".join([note, *new_notes]))
        return True

    def _own_plan(self) -> Plan | None:
        """What the table makes of the caller's request, if it can read its effort."""
        try:
            return self._planned(None, self._link.base_registry)[0]
        except ArgumentError:
            return None

    def own_is_allowed(self) -> bool:
        """Whether the request is within its ceiling as the caller wrote it."""
        where = self._provider, self._api.name, tables_of(self._link.base_registry), self._options
        reading = reading_of(self.own, self._model, None, *where)
        return is_within_ceiling(self.own, request_of(self.own, reading))

    def fall_back(self) -> None:
        """Make the caller's own request the next attempt, and forget what did not help."""
        refused, plan = self.translation(), self._own_plan()
        undone = (Change(c.path, c.after, c.before, c.reason) for c in refused.changes)
        note = Note(
            Code.SENT_AS_WRITTEN,
            f"{self._model} refused the translated request; it is sent again as you wrote it, with"
            f" {', '.join(dict.fromkeys(map(_described, undone))) or 'no added beta'}",
        )
        tier = plan.requested if plan else None
        self._setting, self._registry = None, self._first_registry
        self._take(
            evolve(refused, body=self.own, tier=tier, changes=(), notes=(note,), headers={}), note
        )

    def succeeded(self, outgoing: Outgoing, answer: Any) -> None:
        """Keep what the errors taught, now that the host has accepted the result."""
        if self.body is not self._first_body and self.body is not self.own:
            self._learn()
        if self._is_in_a_thread:
            betas = [*betas_in(outgoing.headers()), *self.betas]
            thread = Thread.like(self.translation(), self._setting, self.own, self._api, betas)
            remember_thread(answer, thread, self._link)

    def _learn(self) -> None:
        link = self._link
        for key in {*self._signed(self._first_body).values()} - {*self._signed(self.body).values()}:
            link.unreadable.put(key, None)
        # No lesson takes a ceiling away, so the next request tries to keep it again.
        is_over = any(note.code == Code.OVER_CEILING for note in self.translation().notes)
        was_over = any(note.code == Code.OVER_CEILING for note in self._plan.notes)
        if self._model == UNNAMED or (is_over and not was_over):
            return
        earlier = tables_of(self._first_registry).lessons
        for place, facts in tables_of(self._registry).lessons.items():
            if earlier.get(place) != facts:
                link.lessons.learn(place, facts)


def _betas(headers: Body) -> list[str]:
    return headers[BETA_HEADER].split(",") if headers else []


def _described(change: Change) -> str:
    """A change in a warning, with those of its values that cannot be anyone's text."""
    before, after = (
        f" {brief(value)}" if is_setting(change, value) else ""
        for value in (change.before, change.after)
    )
    path = re.sub(r"\.\d+", ".*", change.path)
    if change.after is ABSENT:
        return f"{path}{before} removed"
    if change.before is ABSENT:
        return f"{path}{after} added"
    return f"{path}{before} →{after}" if before and after else f"{path} changed"
