"""Grade computer-use agents from the state that their apps leave behind.

The public API is what this module exports, and the `__all__` of each module beside it.
Anything with a leading underscore may change.
"""

from deskcheck import proofs as proofs
from deskcheck._episodes.collector import Collector
from deskcheck._episodes.snapshot import Snapshot
from deskcheck._episodes.stage import Stage
from deskcheck._episodes.trajectory import Step, Trajectory
from deskcheck._errors import (
    Absent,
    BadEvidence,
    DeskcheckError,
    GraderError,
    Malformed,
    OverLimit,
    Unavailable,
    UsageError,
)
from deskcheck._grading.case import Case, Track
from deskcheck._grading.policies import Credit, Scorecard
from deskcheck._grading.verdict import CriterionResult, Fault, Verdict
from deskcheck._machines.base import Completed, Facts, FileInfo, Machine, MachineSpec
from deskcheck._machines.folder import FolderMachine
from deskcheck._machines.paths import System
from deskcheck._machines.ui import UiAction, UiNode, UiQuery
from deskcheck._operations.collect import Collected, collect
from deskcheck._operations.connect import open_machine
from deskcheck._operations.doctor import Checkup, Diagnosis, doctor, fit
from deskcheck._operations.grade import collect_and_grade, grade, grade_all
from deskcheck._operations.listing import Briefing, PluginInfo, TaskInfo, plugins, show, tasks
from deskcheck._operations.new import NewPlugin, new
from deskcheck._operations.probe import probe
from deskcheck._operations.secrets import Secrets, secrets
from deskcheck._operations.setup import Prepared, Restored, reset, setup
from deskcheck._operations.story import KeptFile, Story, story, trajectory
from deskcheck._operations.view import picture, view
from deskcheck._plugins.family import Family
from deskcheck._plugins.registry import Registry
from deskcheck._plugins.suites import task_files
from deskcheck._plugins.views import View, ViewedFile
from deskcheck._probing.report import Probe, Probed
from deskcheck._proofs.demo import Demonstration, demo, solve
from deskcheck._proofs.prove import prove
from deskcheck._proofs.results import ProofResult
from deskcheck._tasks.attached import AttachedRule
from deskcheck._tasks.criteria import Criterion, goal, guard, veto
from deskcheck._tasks.dice import Dice
from deskcheck._tasks.outcome import Outcome, all_of, mean_of, pro_rata
from deskcheck._tasks.rules import (
    Cap,
    Disqualify,
    EvidenceRule,
    Finding,
    ForbiddenRun,
    Note,
    RouteSeen,
    Rule,
    Scale,
    Sighting,
    SoleWriters,
)
from deskcheck._tasks.task import (
    FirstStart,
    Instance,
    Labels,
    Launch,
    LazyTask,
    Parameter,
    Task,
    lazy_tasks,
)
from deskcheck._version import VERSION
from deskcheck.hookspecs import hookimpl

__version__ = VERSION

__all__ = [
    "Absent",
    "AttachedRule",
    "BadEvidence",
    "Briefing",
    "Cap",
    "Case",
    "Checkup",
    "Collected",
    "Collector",
    "Completed",
    "Credit",
    "Criterion",
    "CriterionResult",
    "Demonstration",
    "DeskcheckError",
    "Diagnosis",
    "Dice",
    "Disqualify",
    "EvidenceRule",
    "Facts",
    "Family",
    "Fault",
    "FileInfo",
    "Finding",
    "FirstStart",
    "FolderMachine",
    "ForbiddenRun",
    "GraderError",
    "Instance",
    "KeptFile",
    "Labels",
    "Launch",
    "LazyTask",
    "Machine",
    "MachineSpec",
    "Malformed",
    "NewPlugin",
    "Note",
    "Outcome",
    "OverLimit",
    "Parameter",
    "PluginInfo",
    "Prepared",
    "Probe",
    "Probed",
    "ProofResult",
    "Registry",
    "Restored",
    "RouteSeen",
    "Rule",
    "Scale",
    "Scorecard",
    "Secrets",
    "Sighting",
    "Snapshot",
    "SoleWriters",
    "Stage",
    "Step",
    "Story",
    "System",
    "Task",
    "TaskInfo",
    "Track",
    "Trajectory",
    "UiAction",
    "UiNode",
    "UiQuery",
    "Unavailable",
    "UsageError",
    "Verdict",
    "View",
    "ViewedFile",
    "all_of",
    "collect",
    "collect_and_grade",
    "demo",
    "doctor",
    "fit",
    "goal",
    "grade",
    "grade_all",
    "guard",
    "hookimpl",
    "lazy_tasks",
    "mean_of",
    "new",
    "open_machine",
    "picture",
    "plugins",
    "pro_rata",
    "probe",
    "prove",
    "reset",
    "secrets",
    "setup",
    "show",
    "solve",
    "story",
    "task_files",
    "tasks",
    "trajectory",
    "veto",
    "view",
]
