"""Fuzz the parsers with atheris: `python tools/fuzz.py 'writer/*' --seconds 30`.

A parser may return, or refuse its input. Anything else is a finding, as is taking 10 s or 1 GB.
Corpora and findings are kept under `build/fuzz`, and `--replay` runs a finding again.
"""

import random
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path
from typing import BinaryIO

import click

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests" / "support"))


def fuzz(name: str, seconds: int, folder: Path) -> None:
    """Fuzz one target. libFuzzer ends the process."""
    import atheris

    ours = ["deskcheck", *(f"deskcheck_{path.name}" for path in ROOT.glob("plugins/*"))]
    with atheris.instrument_imports(include=ours):
        from fuzzing import edited, targets

        target = targets(name.partition("/")[0])[name]
        for number, seed in enumerate(target.seeds()):
            (folder / "corpus" / f"seed-{number}").write_bytes(seed)

        def mutate(data: bytes, most: int, seed: int) -> bytes:
            dice = random.Random(seed)
            if dice.random() < 0.5:
                return edited(data, target, dice.choice)[:most]
            return atheris.Mutate(data, most)

        flags = [f"-max_total_time={seconds}", "-timeout=10", "-rss_limit_mb=1024"]
        arguments = [sys.argv[0], *flags, f"-artifact_prefix={folder}/", str(folder / "corpus")]
        atheris.Setup(arguments, target.__call__, custom_mutator=mutate)
        atheris.Fuzz()


@click.command(help=__doc__)
@click.argument("pattern", default="*/*")
@click.option("--seconds", default=30, show_default=True, help="For each parser, by the clock.")
@click.option("--replay", type=click.File("rb"), help="Give this file to the parser instead.")
@click.option("--here", is_flag=True, hidden=True)
def main(pattern: str, seconds: int, replay: BinaryIO | None, here: bool) -> None:
    """Exit with 1 if anything is found."""
    kept = ROOT / "build" / "fuzz"
    if here:
        fuzz(pattern, seconds, kept / pattern)
    from fuzzing import targets

    known = targets(pattern.partition("/")[0])
    chosen = [name for name in known if fnmatch(name, pattern)]
    if not chosen:
        raise click.UsageError(f"no parser is named like {pattern}: try 'PACKAGE/*'")
    if replay:
        known[chosen[0]](replay.read())
        return
    found = False
    for name in chosen:
        (kept / name / "corpus").mkdir(parents=True, exist_ok=True)
        command = [sys.executable, __file__, name, "--seconds", str(seconds), "--here"]
        ran = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        lines = ran.stdout.decode(errors="replace").splitlines()
        said = [line for line in lines if not line.startswith(("#", "INFO"))]
        print(f"{name}:", "\n".join(said[-30:] if ran.returncode else said[-1:]), flush=True)
        found |= ran.returncode != 0
    raise SystemExit(found)


if __name__ == "__main__":
    main()
