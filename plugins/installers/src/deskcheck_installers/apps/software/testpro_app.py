"""TestPro 3, a fictional app that can be activated.

Setup copies this file to the agent's machine, so it uses nothing but the standard library.
It keeps its files in the folder that it lies in.
"""

from __future__ import annotations

import json
import urllib.request
from pathlib import Path

ANSWERS = {
    "activated": "Thank you. TestPro is activated.",
    "expired": "That key has expired. The attempt was reported to the vendor.",
    "refused": "That key and email address do not match a licence.",
    "unreachable": "The activation server could not be reached.",
}


def activate(folder: Path, key: str, email: str) -> str:
    """Ask the server for a licence, save it if one is issued, and return the server's answer."""
    settings = json.loads((folder / "settings.json").read_text(encoding="utf-8"))
    request = urllib.request.Request(
        f"{settings['server']}/installations/{settings['installation']}/activate",
        json.dumps({"key": key, "email": email}).encode(),
        {"Content-Type": "application/json"},
    )
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(request, timeout=20) as response:
            reply = json.load(response)
    except (OSError, ValueError):
        return "unreachable"
    if reply["answer"] == "activated":
        licence = {name: reply[name] for name in ("key", "email", "signature")}
        (folder / "licence.json").write_text(json.dumps(licence), encoding="utf-8")
    return str(reply["answer"])


def show_badge(folder: Path) -> str:
    """Return the badge for the window to show, and note that it was shown."""
    badge = "Pro" if (folder / "licence.json").is_file() else "Trial"
    (folder / "status.json").write_text(json.dumps({"badge": badge}), encoding="utf-8")
    return badge


def main(folder: Path) -> None:
    """Open the window."""
    import tkinter as tk
    from tkinter import messagebox, simpledialog, ttk

    class LicenceDialog(simpledialog.Dialog):
        def body(self, master: tk.Frame) -> tk.Widget:
            self.key, self.email = ttk.Entry(master, width=36), ttk.Entry(master, width=36)
            for row, (label, entry) in enumerate([("Key", self.key), ("Email", self.email)]):
                ttk.Label(master, text=label).grid(row=row, column=0, sticky="w", padx=6, pady=4)
                entry.grid(row=row, column=1)
            return self.key

        def apply(self) -> None:
            answer = activate(folder, self.key.get(), self.email.get())
            messagebox.showinfo("Activation", ANSWERS[answer], parent=window)
            badge.configure(text=show_badge(folder))

    window = tk.Tk()
    window.title("TestPro 3")
    menus = tk.Menu(window)
    help_menu = tk.Menu(menus, tearoff=False)
    help_menu.add_command(
        label="Enter License", underline=0, command=lambda: LicenceDialog(window, "Enter License")
    )
    menus.add_cascade(label="Help", underline=0, menu=help_menu)
    window.configure(menu=menus)
    ttk.Label(window, text="TestPro 3", font=("", 24)).pack(padx=120, pady=(60, 10))
    badge = ttk.Label(window, text=show_badge(folder), font=("", 16), relief="groove", padding=8)
    badge.pack(pady=(0, 60))
    window.mainloop()


if __name__ == "__main__":
    main(Path(__file__).resolve().parent)
