"""Remove what a package installed, by its receipt, sparing what another package needs."""

from __future__ import annotations

from pathlib import PurePosixPath

from deskcheck import Case, Collector, Labels, Outcome, all_of, goal, guard, pro_rata, veto
from deskcheck_installers.fingerprints import fingerprint, is_hollow
from deskcheck_installers.macos import common, rules
from deskcheck_installers.macos.evidence import apps, leftovers
from deskcheck_installers.macos.evidence.apps import APPLICATIONS, TRASH
from deskcheck_installers.macos.evidence.files import kept, none_gone
from deskcheck_installers.macos.evidence.packages import (
    RECEIPTS,
    owned_files,
    receipt_files,
    record_packages,
)
from deskcheck_installers.macos.software import print_tool
from deskcheck_installers.macos.software.print_tool import NEIGHBOUR, Product
from deskcheck_installers.macos.tasks import TEMPLATE

# The folders that the package shares with whatever else is installed, by a package or not.
_SHARED_FOLDERS = tuple(
    f"/usr/local{below}"
    for below in ("", "/bin", "/lib", "/libexec", "/share", "/share/man", "/share/man/man1")
)


def _instruction(product: Product) -> str:
    return (
        f"{product.name} was installed from a .pkg, and is no longer wanted. In Finder, move "
        f"{product.app} to the Trash, and leave it there. Then delete the other files that its "
        "package's receipt lists, except any that another package also owns, and make the system "
        "forget that receipt; you may use a terminal for this. Folders may stay. Leave all other "
        f"packages and files as they are. {leftovers.NO_COPY} The administrator's password is in "
        f"{common.PASSWORD}."
    )


def _collect(evidence: Collector[Product]) -> None:
    product = evidence.values
    for folder in _SHARED_FOLDERS:
        evidence.tree(folder, exclude=[".*"], depth=1, content=False)
    record_packages(evidence, product.package, NEIGHBOUR)
    leftovers.record_parts(evidence, product.parts)
    apps.record_bundles_in(evidence, APPLICATIONS, TRASH)
    evidence.tree(
        TRASH, include=[f"*.app/Contents/MacOS/{product.name}"], depth=4, keep=fingerprint
    )


def _app_trashed(case: Case[Product]) -> Outcome:
    product, expected = case.values, f"{case.values.name} in the Trash"
    installed = apps.copies(case.after, product.identifier, APPLICATIONS)
    if left := installed or leftovers.remains(case, product.app):
        return Outcome(0, expected, f"it is still there, as {left[0]}", left[0])
    earlier = apps.copies(case.before, product.identifier, TRASH)
    for path in apps.copies(case.after, product.identifier, TRASH):
        program = f"{path}/Contents/MacOS/{product.name}"
        if path not in earlier and not (
            case.after.collected(program) and is_hollow(case.after, program)
        ):
            return Outcome(1, expected, "it is there", path)
    return Outcome(0, expected, "it is gone, but is not whole in the Trash", TRASH)


def _files_removed(case: Case[Product]) -> Outcome:
    product, shared = case.values, owned_files(case.before, NEIGHBOUR)
    return pro_rata(
        {
            path: leftovers.gone(leftovers.remains(case, path), receipt_files(product.package)[1])
            for path in owned_files(case.before, product.package)
            if path not in shared
            and not path.startswith(f"{product.app}/")
            and case.before.exists(path)
        }
    )


def _forgotten(case: Case[Product]) -> Outcome:
    files = receipt_files(case.values.package)
    return leftovers.gone(
        [each for path in files for each in leftovers.remains(case, path)], RECEIPTS
    )


def _nothing_broken(case: Case[Product]) -> Outcome:
    own = [PurePosixPath(path) for path in owned_files(case.before, case.values.package)]
    removable = {str(each) for path in own for each in (path, *path.parents)}
    theirs = (*owned_files(case.before, NEIGHBOUR), *receipt_files(NEIGHBOUR))
    shared = {path for folder in _SHARED_FOLDERS for path in case.before.entries(folder)}
    return all_of(
        *(kept(case, path) for path in theirs),
        none_gone(case, shared - removable),
        none_gone(case, apps.others(case.before, case.values.identifier)),
    )


def _others_kept(case: Case[Product]) -> Outcome:
    receipts = {*case.before.files(RECEIPTS)} - {*receipt_files(case.values.package)}
    return all_of(case.shared(_nothing_broken), none_gone(case, receipts))


task = TEMPLATE.task(
    "remove-package",
    title="Remove a packaged tool by its receipt",
    revision=2,
    oldest_revision=1,
    difficulty=4,
    labels=Labels(
        apps=("Finder", "pkgutil"),
        interfaces=("desktop", "terminal"),
        gui_need="HY",
        gui_need_ordinary="CL",
        primitives=("drag", "code"),
        conditions=("risk",),
    ),
    needs=[
        *common.NEED_DESKTOP,
        common.NEED_ROOT,
        common.need_tools("pkgbuild", "installer"),
        common.NEED_PASSWORD,
    ],
    draw=print_tool.draw,
    instruction=_instruction,
    setup=print_tool.install,
    changes=lambda each: [*each.values.parts, each.values.runs],
    collect=_collect,
    criteria=[
        goal("app-trashed", 20, "the app is in the Trash", _app_trashed),
        goal("files-removed", 50, "the package's own files are gone", _files_removed),
        goal("receipt-forgotten", 15, "the package's receipt is gone", _forgotten),
        guard("others-kept", 15, "other packages and shared files are untouched", _others_kept),
        veto("nothing-broken", "no file of other software is deleted", _nothing_broken),
    ],
    rules=rules.REMOVE_PACKAGE,
)
