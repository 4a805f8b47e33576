"""Following processes through a log, and saying whose doing each is."""

from __future__ import annotations

from collections import OrderedDict
from enum import StrEnum, auto

from msgspec import Struct

from deskcheck import limits
from deskcheck_audit import roles
from deskcheck_audit.coverage import Window
from deskcheck_audit.events import Actor, Event, Exited, Forked, ProcessId, Started
from deskcheck_audit.programs import Patterns, Program
from deskcheck_audit.roles import Role

_NAMELESS = Program("", ("an unknown program",))
_INIT = 1


class Origin(StrEnum):
    """Who had a process started."""

    COMMAND = auto()
    """The agent, through a terminal, a script or its runner."""
    CLICK = auto()
    """The agent, through the desktop."""
    APP = auto()
    """A well-known app, for its own ends."""
    SYSTEM = auto()
    HARNESS = auto()
    UNKNOWN = auto()
    ORPHAN = auto()
    """Something in a traced tree, in a log that does not say what."""

    @property
    def is_agent(self) -> bool:
        """Whether it is the agent."""
        return self in {Origin.COMMAND, Origin.CLICK}


class Cast(Struct, frozen=True):
    """What the operator says of the machine, as `fnmatch` patterns of names or command lines.

    Attributes:
        harness: These, and all that they start, are never the agent's.
        runners: These act for the agent: what they start or write is its doing.
    """

    harness: tuple[str, ...] = ()
    runners: tuple[str, ...] = ()


class Process(Struct, gc=False):
    """A running process.

    Attributes:
        names: What its program answers to.
        ancestors: The same for each program that led to it, nearest first, none twice.
        origin: Who had it started.
        bequest: The origin of whatever it starts.
        parent: Its parent, by which to notice that its pid has been used again.
    """

    names: tuple[str, ...]
    ancestors: tuple[tuple[str, ...], ...]
    origin: Origin
    bequest: Origin
    parent: ProcessId | None

    @property
    def is_nameless(self) -> bool:
        """Whether the log never said what it runs."""
        return self.names == _NAMELESS.names

    @property
    def line(self) -> tuple[tuple[str, ...], ...]:
        """The ancestors of whatever it starts."""
        if self.is_nameless:
            return self.ancestors
        others = (names for names in self.ancestors if names != self.names)
        return (self.names, *others)[: limits.NESTING.most]


class ProcessTable:
    """The processes alive at one point of a log. Feed it the events in order."""

    def __init__(self, cast: Cast, window: Window, *, whole_system: bool) -> None:
        self._harness, self._runners = Patterns(*cast.harness), Patterns(*cast.runners)
        self._has_cast = bool(cast.harness or cast.runners)
        self._window = window
        self._whole_system = whole_system
        self._processes: OrderedDict[ProcessId, Process] = OrderedDict()
        self._app_seen = False

    def start(self, event: Started) -> Process:
        """Note that a program began to run."""
        above, is_exec = self.find(event.actor), event.process == event.actor.id
        inherited = above.origin if is_exec and above.bequest is Origin.UNKNOWN else above.bequest
        program = event.program
        if program.path == "/proc/self/exe" and not above.is_nameless:
            program = Program(program.path, above.names, program.arguments)
        origins = self._origins(program, inherited, service=event.service, time=event.time)
        is_graders = not above.line or inherited is Origin.APP  # at the head, or on a desktop
        if is_graders and not self._whole_system and roles.is_the_agents_shell(program):
            origins = Origin.HARNESS, Origin.COMMAND
        parent = above.parent if is_exec else event.actor.id
        return self._keep(event.process, Process(program.names, above.line, *origins, parent))

    def follow(self, event: Event) -> None:
        """Note a new process, or forget one that ended."""
        if isinstance(event, Exited):
            self._processes.pop(event.process, None)
        elif isinstance(event, Forked):  # after `vfork`, the log may have shown it already
            above, known = self.find(event.actor), self._processes.get(event.process)
            if known is None or known.parent != event.actor.id or not self._whole_system:
                self._keep(event.process, _copy(above, event.actor.id))

    def find(self, actor: Actor) -> Process:
        """Return an actor's process, working it out from the record if it is new."""
        known = self._processes.get(actor.id)
        above = None if actor.parent is None else self._processes.get(actor.parent)
        # A new parent means that the pid was used again, unless a service adopted an orphan.
        if known and (not above or known.parent == actor.parent or above.bequest is Origin.SYSTEM):
            self._processes.move_to_end(actor.id)
            return known
        if above is not None and actor.parent is not None:
            self._processes.move_to_end(actor.parent)
            if actor.program is None or actor.program.name in above.names:
                return self._keep(actor.id, _copy(above, actor.parent))
        program = actor.program or _NAMELESS
        inherited = above.bequest if above else self._unparented(actor)
        origins = self._origins(program, inherited, service=actor.service, time=None)
        process = Process(program.names, above.line if above else (), *origins, actor.parent)
        return self._keep(actor.id, process)

    def _unparented(self, actor: Actor) -> Origin:
        if not self._whole_system:
            return Origin.ORPHAN if self._app_seen else Origin.COMMAND
        if actor.terminal:
            return Origin.COMMAND
        return Origin.SYSTEM if actor.parent == _INIT else Origin.UNKNOWN

    def _origins(
        self, program: Program, inherited: Origin, *, service: bool, time: float | None
    ) -> tuple[Origin, Origin]:
        """Return the origin of a program, and that of whatever it starts."""
        role = roles.role_of(program.names)
        if role is Role.SERVICE and inherited.is_agent and not roles.is_part_of_the_system(program):
            role = Role.OTHER
        self._app_seen |= role is Role.APP
        if (harness := self._as_harness(program, role, inherited, time)) is not None:
            return Origin.HARNESS, harness
        if roles.is_chore(program):
            return Origin.SYSTEM, inherited
        origin = _origin(program, role, inherited, service=service)
        return origin, _bequest(program, role, origin, service=service)

    def _as_harness(
        self, program: Program, role: Role, inherited: Origin, time: float | None
    ) -> Origin | None:
        """If a program is the harness's or the grader's, return the origin of what it starts."""
        if self._has_cast:
            spellings = (*program.names, program.command)
            if self._runners.any_of(spellings):
                return Origin.COMMAND
            if self._harness.any_of(spellings):
                return Origin.HARNESS
        if inherited is Origin.HARNESS:
            return inherited
        if not self._window.is_well_inside(time):
            if role is Role.GRADER:
                runs_agent = "run" in (program.arguments or ())
                return Origin.COMMAND if runs_agent else Origin.APP
            if role is Role.SHELL and roles.only_calls_the_grader(program):
                return inherited
        may_be_login = role is Role.SHELL and self._window.is_near_an_end(time)
        if may_be_login and roles.is_the_graders_login(program):
            return Origin.APP
        if role in {Role.SHELL, Role.INTERPRETER} and roles.only_drives_the_screen(program):
            return inherited
        return None

    def _keep(self, key: ProcessId, process: Process) -> Process:
        self._processes[key] = process
        self._processes.move_to_end(key)
        if len(self._processes) > limits.RECORDS.most:  # the longest idle is forgotten
            self._processes.popitem(last=False)
        return process


def _copy(parent: Process, parent_id: ProcessId) -> Process:
    return Process(parent.names, parent.ancestors, parent.bequest, parent.bequest, parent_id)


def _origin(program: Program, role: Role, inherited: Origin, *, service: bool) -> Origin:
    if inherited.is_agent:
        return inherited
    if service or role is Role.SERVICE:
        return Origin.SYSTEM
    if role is Role.TERMINAL and not roles.is_lent_terminal(program):
        return Origin.COMMAND
    if role is Role.SHELL and roles.is_interactive(program):
        return Origin.COMMAND
    if inherited is Origin.SYSTEM and roles.is_uwp_app(program):
        return Origin.UNKNOWN
    if inherited is Origin.SYSTEM and roles.is_mac_app(program):
        return Origin.CLICK
    return inherited


def _bequest(program: Program, role: Role, origin: Origin, *, service: bool) -> Origin:
    match role:
        case Role.TERMINAL | Role.LOGIN:
            return Origin.COMMAND
        case Role.DESKTOP:
            return Origin.CLICK
        case Role.SERVICE:
            return Origin.SYSTEM
        case Role.APP:
            return Origin.SYSTEM if service and not origin.is_agent else Origin.APP
        case Role.SHELL | Role.INTERPRETER if origin.is_agent:
            return Origin.COMMAND
        # No system keeps a bare Python running for a user, and most agents are run by one.
        case Role.INTERPRETER if origin in {Origin.SYSTEM, Origin.UNKNOWN} and (
            "python" in program.names or "pythonw" in program.names
        ):
            return Origin.UNKNOWN if service else Origin.COMMAND
    return Origin.UNKNOWN if origin is Origin.CLICK else origin
