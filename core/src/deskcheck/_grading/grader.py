"""One episode, put through `anti_cheat`, `check` and `score`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import limits
from deskcheck._episodes.manifest import storable
from deskcheck._episodes.run import Run
from deskcheck._episodes.snapshot import Cache, Snapshot, asked_about
from deskcheck._errors import BadEvidence, GraderError, Unavailable
from deskcheck._grading.case import Case, Choice
from deskcheck._grading.damage import PLACED_KEPT, Damage, only_placed, placed_in
from deskcheck._grading.detecting import breaches
from deskcheck._grading.scoring import Tally, tally
from deskcheck._grading.verdict import CriterionResult, Fault, Route, Status, Verdict
from deskcheck._guard.worker import checkpoint
from deskcheck._machines.paths import fold
from deskcheck._plugins.plugin import Plugin
from deskcheck._tasks.criteria import Criterion
from deskcheck._tasks.outcome import Outcome
from deskcheck._tasks.rules import (
    Disqualify,
    Finding,
    ForbiddenRun,
    Note,
    RouteSeen,
    Scale,
    SoleWriters,
)

_MOST_CHARACTERS = 2_000


class _Judged(Struct):
    """The criteria under one choice of candidates, and whether a retry could tell any more."""

    choice: Choice
    outcomes: dict[str, Outcome] = {}
    retry: bool = False

    @property
    def earned(self) -> float:
        """Tells apart choices that score the same, so that the verdict shows the worse."""
        return sum(outcome.earned or 0 for outcome in self.outcomes.values())


class Grader:
    """Grades one episode that has both its states. A `GraderError` is the verdict's cause.

    Args:
        run: The episode.
        blank: Its verdict with nothing judged yet, which names the track and the policy.
        require_audit: Whether it takes a complete process log to get a score.
    """

    def __init__(self, run: Run, blank: Verdict, *, require_audit: bool) -> None:
        self._run = run
        self._registry = run.registry
        self._owner = run.owner
        self._task = run.instance.task
        self._blank = blank
        self._require_audit = require_audit
        self._start, self._end = run.manifest.records
        self._cache: Cache = {}
        self._snapshot = partial(Snapshot, run, cache=self._cache)
        self._before = self._snapshot(self._start, is_start=True)
        self._after = self._snapshot(self._end)
        self._case: Callable[..., Case[Any]] = partial(Case, run, track=blank.track)
        self._findings: list[Finding] = []
        self._rule_doubts: list[Unavailable] = []
        self._route_seen = False
        self._heard = [run.owner]

    def grade(self) -> Verdict:
        """Judge the start, the rules and the end."""
        with limits.timed("judging the start"):
            self._require_unmet_goals()
        self._miss_unloaded()
        with limits.timed("judging this state"):
            self._save_progress()
            self._hear_anti_cheat()
            choices = list(self._choices(self._task.criteria, idle=False))
            damage = self._judge_damage()
        if damage is not None:
            self._task = replace(self._task, criteria=[*self._task.criteria, PLACED_KEPT])
            for judged in choices:
                judged.outcomes[PLACED_KEPT.id] = damage
        return self._verdict(choices)

    def _save_progress(self) -> None:
        """Leave a verdict that stands if judging is cut short: stalling undoes no finding."""
        untold = {each.id: Outcome(None, each.description, "") for each in self._task.criteria}
        checkpoint(self._verdict([_Judged(Choice(), untold)]))

    def _verdict(self, choices: Sequence[_Judged]) -> Verdict:
        blank = self._blank
        scorer, policy = self._registry.policy(blank.policy)
        effects = [finding.effect for finding in self._findings if not finding.waived]
        scored = [(tally(self._task, each.outcomes, effects, policy), each) for each in choices]
        result, worst = min(scored, key=lambda pair: (pair[0], pair[1].earned))
        disqualified = any(isinstance(effect, Disqualify) for effect in effects)
        fault = None if disqualified else self._fault(result, worst)
        results = [_result(each, worst.outcomes[each.id]) for each in self._task.criteria]
        return replace(
            blank,
            status="error" if fault else "disqualified" if disqualified else _status(result.high),
            score=None if fault else result.high,
            bounds=(0.0 if self._rule_doubts else result.low, result.high),
            route=self._route(),
            findings=(*self._findings, *_hedges(worst.choice)),
            criteria=tuple(each for each in results if each.kind != "veto"),
            vetoes=tuple(each for each in results if each.kind == "veto"),
            error=fault,
            versions=blank.versions | {each.name: each.version for each in (*self._heard, scorer)},
        )

    def _miss_unloaded(self) -> None:
        """Let no plugin that failed to load be left out unseen."""
        for problem in self._registry.unloaded:
            if problem.has_rules:
                self._rule_doubts.append(Unavailable(str(problem)))
            else:
                message = _brief(f"This verdict was reached without a plugin: {problem}")
                self._findings.append(
                    Finding(rule="plugin-missing", effect=Note(), message=message, plugin="core")
                )

    def _judge_damage(self) -> Outcome | None:
        """Judge the placed files that are not the criteria's, which must have been judged first."""
        if not (placed := placed_in(self._start, self._after)):
            return None
        infers = self._task.infers_changes
        read = asked_about(self._cache) if infers else frozenset()
        with self._owner.blamed("changes"):
            guarded = self._run.instance.guarded(placed)
        unread = {p: placed[p] for p in guarded if fold(p, self._run.instance.os) not in read}
        before, after = (self._snapshot(only_placed(each)) for each in (self._start, self._end))
        return Damage(before, after, self._model, trusts_apps=infers).judge(unread)

    def _model(self, name: str, data: bytes) -> Any:
        """Read a file by the view that is made for its kind, if one is installed."""
        for plugin, view in self._registry.views:
            if name.lower().endswith(view.suffixes):
                self._heard.append(plugin)
                return self._registry.model(view.name, {name: data})
        return None

    def _require_unmet_goals(self) -> None:
        """Refuse a start on which an idle agent would earn something, or infer the guards."""
        goals = [criterion for criterion in self._task.criteria if criterion.kind == "goal"]
        met = [
            [name for name, outcome in judged.outcomes.items() if outcome.earned]
            for judged in self._choices(goals, idle=True)
        ]
        held = {name for names in met for name in names}
        if self._task.infers_guards and len(held) < len(goals):
            criteria = [
                replace(c, kind="guard") if c.id in held else c for c in self._task.criteria
            ]
            self._task = replace(self._task, criteria=criteria)
        elif all(met):
            raise GraderError(
                f"the recorded start already meets {', '.join(met[0])}, so the agent's work "
                "cannot be told from it: restore the machine, and set the task up again"
            )

    def _hear_anti_cheat(self) -> None:
        attached = self._run.attached
        for plugin in self._registry.plugins.values():
            rules = [each.rule for attacher, each in attached if attacher is plugin]
            if not (rules or plugin.attends("anti_cheat", self._owner)):
                continue
            before = self._snapshot(self._start, plugin=plugin.name, is_start=True)
            after = self._snapshot(self._end, plugin=plugin.name)
            case = self._case(before, after, Choice())
            try:
                with plugin.blamed("anti_cheat"):
                    answers = plugin.call("anti_cheat", case=case, owned=plugin is self._owner)
                    for report in chain(*answers, breaches(rules, case)):
                        self._note(report, plugin)
            except Unavailable as doubt:
                self._rule_doubts.append(doubt)

    def _note(self, report: Finding | RouteSeen, plugin: Plugin) -> None:
        self._heard.append(plugin)
        if isinstance(report, RouteSeen):
            self._route_seen = True
            return
        if not isinstance(report, Finding):
            raise TypeError(f"it gave {report!r} in place of a Finding")
        ids = [criterion.id for criterion in self._task.criteria]
        if isinstance(effect := report.effect, Scale) and effect.criterion not in ids:
            raise ValueError(f"the rule {report.rule} scales {effect.criterion!r}, no criterion")
        finding = replace(
            report,
            message=_brief(report.message),
            where=_brief(report.where),
            waived=self._blank.track == "open" and not report.always and report.effect != Note(),
            plugin=plugin.name,
        )
        if finding not in self._findings:
            is_new_effect = all(
                each.effect != finding.effect or each.waived for each in self._findings
            )
            self._findings.append(finding)
            if is_new_effect and not finding.waived:
                self._save_progress()

    def _choices(self, criteria: Sequence[Criterion[Any]], *, idle: bool) -> Iterator[_Judged]:
        """Judge the criteria once for each way to choose among competing candidates."""
        state = self._snapshot(self._start) if idle else self._after
        pending = [Choice()]
        while pending:
            judged = _Judged(pending.pop())
            case = self._case(self._before, state, judged.choice, idle=idle)
            for criterion in criteria:
                try:
                    outcome = self._check(case, criterion)
                except BadEvidence as error:
                    outcome = Outcome(0, criterion.description, str(error), error.where)
                except Unavailable as doubt:
                    judged.retry |= doubt.retry
                    outcome = Outcome(None, criterion.description, str(doubt))
                judged.outcomes[criterion.id] = outcome
            yield judged
            pending += judged.choice.alternatives()

    def _check(self, case: Case[Any], criterion: Criterion[Any]) -> Outcome:
        with self._owner.blamed(f"check of {criterion.id}"):
            outcome = self._owner.call("check", case=case, criterion=criterion)
            if not isinstance(outcome, Outcome):
                raise TypeError(f"it gave {outcome!r} in place of an Outcome")
            return outcome

    def _fault(self, result: Tally, judged: _Judged) -> Fault | None:
        if result.untold:
            untold = {name: each for name, each in judged.outcomes.items() if each.earned is None}
            reasons = "; ".join(dict.fromkeys(each.observed for each in untold.values()))
            return Fault(_brief(f"could not tell {', '.join(untold)}: {reasons}"), judged.retry)
        if self._rule_doubts and result.high > 0:
            doubt = self._rule_doubts[0]
            return Fault(_brief(f"could not tell whether a rule was broken: {doubt}"), doubt.retry)
        if self._require_audit and not self._route_seen:
            cause = "no complete process log covers the run: `deskcheck doctor` says how to get one"
            return Fault(cause, retry=False)
        return None

    def _route(self) -> Route:
        """Say what a process log shows. Without one, a finding stands on its own evidence."""
        logged = {r.id for r in self._task.rules if isinstance(r, ForbiddenRun | SoleWriters)}
        broken = [each for each in self._findings if each.effect != Note()]
        if any(f.rule in logged or (self._route_seen and not f.always) for f in broken):
            return "violated"
        return "clean" if self._route_seen else "unverified"


def _status(score: float) -> Status:
    return "passed" if score == 1 else "partial" if score > 0 else "failed"


def _result(criterion: Criterion[Any], outcome: Outcome) -> CriterionResult:
    return CriterionResult(
        id=criterion.id,
        kind=criterion.kind,
        weight=criterion.weight,
        earned=None if outcome.earned is None else float(outcome.earned),
        expected=_brief(outcome.expected),
        observed=_brief(outcome.observed),
        where=_brief(outcome.where),
    )


def _hedges(choice: Choice) -> Iterator[Finding]:
    for name, count in choice.counts.items():
        if count > 1:
            message = f"There are {count} candidates for the {name}. The worst one was judged."
            yield Finding(rule="hedge", effect=Note(), message=_brief(message), plugin="core")


def _brief(text: str) -> str:
    """Bound text that may quote the agent."""
    return storable(text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}…")
