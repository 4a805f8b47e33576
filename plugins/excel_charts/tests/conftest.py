import importlib
import re

import pytest

import deskcheck
from deskcheck.testing import Attempt
from deskcheck_excel_charts.fixtures import write_ods, write_xlsx
from deskcheck_excel_charts.proofs.making import excel
from deskcheck_excel_charts.proofs.making.answer import Draft
from deskcheck_kit.archives import pack, unpack


class Sitting(Attempt):
    """An attempt at a task, with its proofs' answer to hand. It stands in for their `Scene`."""

    def __init__(self, slug, folder, seed=0, **options):
        module = slug.replace("-", "_")
        if not hasattr(importlib.import_module(f"deskcheck_excel_charts.tasks.{module}"), "SOURCE"):
            module = module.removesuffix("_calc")  # a twin on the same file has the same answer
        spec = importlib.import_module(f"deskcheck_excel_charts.tasks.{module}")
        super().__init__(f"excel_charts/{slug}", folder, seed=seed, **options)
        self.answer = importlib.import_module(f"deskcheck_excel_charts.proofs.{module}").answer
        self.values = spec.task.draw(spec.task.dice(seed))
        self.source = spec.SOURCE
        self.os = self.prepared.os
        self.file = self.home / spec.SOURCE.path.removeprefix("~/")

    def write(self, path, content):
        (self.home / path.removeprefix("~/")).write_bytes(content)

    def solve(self, **changes):
        self.answer.but(**changes)(self)
        return self

    def solve_with(self, *pieces, **changes):
        """Save a workbook's answer, with more beside it."""
        answer = self.answer._build(self.values, **changes)
        excel.save.write(self, Draft(self.source.path, self.values.sheets(), [*answer, *pieces]))
        return self

    def start_again(self):
        """Record a start that holds the figures in `values`, which a test has changed."""
        write = write_ods if self.file.suffix == ".ods" else write_xlsx
        self.file.write_bytes(write(self.values.sheets()))
        self.restart()

    def add(self, part, content):
        self.file.write_bytes(pack(unpack(self.file.read_bytes()) | {part: content}))

    def edit(self, parts, pattern, replacement, count=0):
        """Replace markup in the parts whose names match. Return how many places changed."""
        members, changed = unpack(self.file.read_bytes()), 0
        for name in filter(re.compile(parts).search, members):
            xml, times = re.subn(pattern, replacement, members[name].decode(), count=count)
            members[name], changed = xml.encode(), changed + times
        self.file.write_bytes(pack(members))
        return changed


@pytest.fixture
def sit(tmp_path):
    """Set a task up by its slug."""
    return lambda slug, seed=0, **options: Sitting(
        slug, tmp_path / f"{slug}-{seed}", seed, **options
    )


@pytest.fixture
def shown(samples):
    """Return what `deskcheck view` shows of a sample."""
    return lambda name, pointer="/charts": deskcheck.view(samples / "charts" / name, pointer)
