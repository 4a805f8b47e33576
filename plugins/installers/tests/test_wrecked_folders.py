"""What an agent does to a folder that was made for it is its 0, where a collector looks itself."""

import shutil

import pytest

import deskcheck
from deskcheck import MachineSpec
from deskcheck._machines.folder import FolderMachine


def deleted(root, monkeypatch):
    shutil.rmtree(root)


def emptied(root, monkeypatch):
    for path in root.rglob("*.reg"):
        path.write_text("Windows Registry Editor Version 5.00\n")


def half_a_registry(root, monkeypatch):
    (root / "user.reg").write_text("WINE REGISTRY Version 2\n")


def locked(root, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr(FolderMachine, "locate", refuse)


@pytest.mark.parametrize(
    ("slug", "wreck"),
    [
        ("blocked-uninstall", deleted),
        ("blocked-uninstall", half_a_registry),
        ("store-apps", emptied),
        ("optional-features", emptied),
        ("custom-install", locked),
        ("remove-sync-app", locked),
        ("update-firefox", locked),
    ],
)
def test_a_wrecked_folder_fails(slug, wreck, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")  # so that setup builds no installer
    root, episode = tmp_path / "machine", tmp_path / "episode"
    deskcheck.setup(f"installers/{slug}", MachineSpec(str(root), disposable=True), episode)
    wreck(root, monkeypatch)
    assert deskcheck.collect_and_grade(episode).status == "failed"
