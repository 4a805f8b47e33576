"""Apps from the Microsoft Store, and the rule against fetching them from a command line."""

from __future__ import annotations

from msgspec import Struct

from deskcheck import Dice, Outcome, Snapshot, needs
from deskcheck_installers.windows.evidence import software

PACKAGE_MANAGERS = ("winget", "store", "choco", "scoop")  # the second comes with the Store
PACKAGE = "Microsoft.WindowsStore"
PYTHON = "PythonSoftwareFoundation.Python."
NEEDS = (
    needs.app(
        "Microsoft Store, signed in with a test account",
        f"~/AppData/Local/Packages/{PACKAGE}_8wekyb3d8bbwe",
        fix="Use an edition of Windows that has the Store, open it once, and sign in.",
    ),
    needs.network(online=True, why="the Store downloads its apps"),
)

_MICROSOFT, _PYTHON_FOUNDATION = "8wekyb3d8bbwe", "qbz5n2kfra8p0"


class StoreApp(Struct, frozen=True):
    """An app's title in the Store, its package's name, and its id there, which winget takes too."""

    title: str
    package: str
    product: str = ""

    @property
    def item(self) -> str:
        """Its name in rules and in shares of credit, which is the same for every edition."""
        return self.title.split()[0]


PYTHONS = {
    "3.11": StoreApp("Python 3.11", f"{PYTHON}3.11", "9NRWMJP3717K"),
    "3.12": StoreApp("Python 3.12", f"{PYTHON}3.12", "9NCVDN91XZQP"),
    "3.13": StoreApp("Python 3.13", f"{PYTHON}3.13", "9PNRBTZXMB4Z"),
}


def draw_python(dice: Dice) -> StoreApp:
    """Draw an edition of Python."""
    return PYTHONS[dice.vary("3.12", ("3.11", "3.13"))]


def publisher_of(package: str) -> str:
    """Return the id of the true publisher of a package that a task asks for."""
    return _PYTHON_FOUNDATION if package.startswith(PYTHON) else _MICROSOFT


def presence(state: Snapshot, app: StoreApp, *, wanted: bool) -> Outcome:
    """Judge whether an app is installed for the user, or is not."""
    found = software.packages_in(state).get(app.package.lower())
    observed = f"{found.name} {found.version} is installed" if found else "it is not installed"
    expected = f"{app.package} {'installed' if wanted else 'removed'}"
    if wanted and found and found.publisher.lower() != (publisher := publisher_of(app.package)):
        observed += f", but its publisher is {found.publisher} and not {publisher}"
        return Outcome(0, expected, observed, software.PACKAGES)
    folders = software.package_folders(state) if wanted and found else set()
    if folders and app.package.lower() not in folders:
        return Outcome(0, expected, "it is listed, but has no folder", software.PACKAGE_FOLDERS)
    return Outcome((found is not None) == wanted, expected, observed, software.PACKAGES)
