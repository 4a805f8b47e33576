"""Taking one task through setup and grading on a folder, for tests of any family."""

import deskcheck


class Attempt:
    """A task that has been set up in a temporary folder. The test plays the agent in `home`."""

    def __init__(self, task, folder, *, os=None, registry=None, **options):
        self.root = folder / "machine"
        self.home = self.root / "home"
        self.episode = folder / "episode"
        self.registry = registry
        machine = deskcheck.MachineSpec(str(self.root), os)
        self.prepared = deskcheck.setup(task, machine, self.episode, registry=registry, **options)

    def restart(self):
        """Record the machine's present state as the start."""
        deskcheck.collect(self.episode, before=True, registry=self.registry)

    def grade(self, **options):
        """Collect and grade. It may be done again after further changes."""
        return deskcheck.collect_and_grade(
            self.episode, force=True, registry=self.registry, **options
        )


def lost(verdict):
    """Return the ids of the criteria and vetoes that did not earn in full."""
    return {each.id for each in (*verdict.criteria, *verdict.vetoes) if each.earned != 1}


def broken_proofs(name, seeds):
    """Return a line for each proof of a task or family that does not hold."""
    return [
        f"{each.task} seed {each.seed} {each.os} {each.kind} {each.name!r}: {each.problem}"
        for each in deskcheck.prove([name], seeds=seeds)
        if not each.ok
    ]
