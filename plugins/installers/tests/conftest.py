import pytest
from msgspec.structs import replace

from deskcheck._plugins.registry import default_registry
from deskcheck._proofs.prove import benches
from deskcheck.proofs import in_turn


@pytest.fixture
def solved_then():
    """Grade a task's first solution, after which `acts` change the machine further.

    `start` changes the machine before setup, and `solved=False` leaves the solution out.
    """

    def play(slug, *acts, seed=0, os=None, start=None, solved=True):
        bench, proof = next(
            (bench, proof)
            for bench, proof in benches(default_registry(), f"installers/{slug}", [seed])
            if proof.kind == "solution" and os in {None, bench.os}
        )
        if start is not None:
            steps = in_turn(*filter(None, (bench.proofs.start, start)))
            bench = replace(bench, proofs=replace(bench.proofs, start=steps))
        return bench.play(in_turn(*[proof.act] * solved, *acts), proof.track)

    return play
