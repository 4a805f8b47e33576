"""Run every benchmark in turn. One that fails does not stop the rest."""

import subprocess
import sys
from pathlib import Path


def main() -> None:
    """Run them, and exit with 1 if any failed."""
    failed = []
    for script in sorted(set(Path(__file__).parent.glob("*.py")) - {Path(__file__)}):
        print(f"\n== {script.stem}", flush=True)
        if subprocess.run([sys.executable, script], check=False).returncode != 0:
            failed.append(script.stem)
    if failed:
        raise SystemExit(f"\nThese failed or missed their aims: {', '.join(failed)}")


if __name__ == "__main__":
    main()
