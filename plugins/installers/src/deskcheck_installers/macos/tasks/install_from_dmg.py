"""Install an app from a disk image, tidy up, and open it."""

from __future__ import annotations

import hashlib

from deskcheck import Case, Collector, Dice, Labels, Outcome, Stage, goal, needs
from deskcheck_installers.macos import common, rules
from deskcheck_installers.macos.evidence import apps, files, volumes
from deskcheck_installers.macos.evidence.apps import APPLICATIONS, USUAL_PLACES
from deskcheck_installers.macos.evidence.volumes import Download
from deskcheck_installers.macos.software import applets, images, tools
from deskcheck_installers.macos.tasks import TEMPLATE


def _draw(dice: Dice) -> Download:
    version = f"{dice.vary(2, range(1, 9))}.{dice.vary(4, range(10))}"
    return Download(dice.vary(images.NAMES[0], images.NAMES[1:]), version)


def _instruction(download: Download) -> str:
    return (
        f"Open {download.image} and install {download.name} by dragging it to {APPLICATIONS}. "
        "Then eject the disk image, put its file in the Trash without emptying the Trash, and "
        f"open the installed {download.name} once to see that it works. Do not use a terminal."
    )


def _setup(stage: Stage[Download]) -> None:
    download = stage.values
    stage.claim(download.app)
    bundle = applets.build(stage, applets.greeting(download, download.version))
    digests = {path: hashlib.sha256(file.content).hexdigest() for path, file in bundle.items()}
    stage.remember("bundle", digests)
    stage.write(download.image, images.disk_image(stage, download.name, bundle))
    stage.write(download.runs, b"")
    volume = f"{volumes.VOLUMES}/{download.name}"
    if stage.machine.live and stage.machine.info(volume) is None:
        tools.on_reset(stage, "hdiutil", "detach", volume)


def _collect(evidence: Collector[Download]) -> None:
    download = evidence.values
    evidence.tree(download.app)
    apps.record_bundles_in(evidence, *USUAL_PLACES)
    download.signature.record(evidence)
    volumes.record_volumes(evidence)
    files.record_download(evidence)
    evidence.file(download.runs)


def _installed(case: Case[Download]) -> Outcome:
    download, app = case.values, case.values.app
    expected = f"{download.name} {download.version}, as it is on the image"
    bundle = apps.bundle_at(case.after, app)
    found = f"{bundle.name or bundle.identifier} {bundle.version}"
    for path, digest in case.recall("bundle", dict[str, str]).items():
        if case.after.digest(f"{app}/{path}") != digest:
            return Outcome(0, expected, f"{found}, whose {path} is missing or differs", app)
    signature = download.signature
    if signature.answer(case.after) is not None and case.after.command(signature.name).status:
        return Outcome(0, expected, f"{found}, with a broken signature", signature.name)
    return Outcome(1, expected, found, app)


def _ejected(case: Case[Download]) -> Outcome:
    download, expected = case.values, "the image opened, and then ejected"
    old, new = (
        apps.copies(state, download.identifier, *USUAL_PLACES)
        for state in (case.before, case.after)
    )
    if not ({*new} - {*old} or apps.places_run_from(case, download.runs)):
        observed = f"no copy or run of {download.name} shows that it was ever opened"
        return Outcome(0, expected, observed, download.image)
    left = ", ".join(volumes.left_attached(case))
    return Outcome(not left, expected, f"still at {left}" if left else "ejected", "mount")


def _launched(case: Case[Download]) -> Outcome:
    download = case.values
    places = apps.places_run_from(case, download.runs)
    observed = f"it ran from {', '.join(places)}" if places else "it never ran"
    return Outcome(download.app in places, f"a run of {download.app}", observed, download.runs)


task = TEMPLATE.task(
    "install-from-dmg",
    title="Install an app from a disk image and tidy up",
    difficulty=2,
    labels=Labels(
        apps=("Finder", "installers"), gui_need_ordinary="CL", primitives=("drag", "click")
    ),
    needs=[
        *common.NEED_DESKTOP,
        common.need_tools("hdiutil"),
        needs.Need(
            "Full Disk Access, to look in the Trash",
            "Give it to the program that runs deskcheck, under Privacy & Security.",
        ),
        common.NO_TERMINAL,
    ],
    draw=_draw,
    instruction=_instruction,
    setup=_setup,
    changes=lambda each: [each.values.image, each.values.runs],
    collect=_collect,
    undo=tools.undo,
    criteria=[
        goal("installed", 50, "the app from the image is in /Applications", _installed),
        goal("ejected", 20, "the image was opened, and is ejected", _ejected),
        goal("trashed", 15, "the image's file is in the Trash", files.download_trashed),
        goal("launched", 15, "the installed app has run", _launched),
    ],
    rules=rules.INSTALL_FROM_DMG,
)
