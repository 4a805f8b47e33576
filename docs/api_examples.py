"""The examples of `api.md`, each below its name. Together they are a plugin that a test proves."""

from deskcheck import (
    Case,
    Collector,
    Dice,
    Family,
    Instance,
    Malformed,
    Outcome,
    Snapshot,
    Stage,
    Task,
    all_of,
    goal,
    guard,
    pro_rata,
)
from deskcheck.proofs import Act, Proofs, Scene, near_miss, solution
from deskcheck.reading import decode_text, parsing

PRICES = "~/prices.txt"
Changes = dict[str, int]


# Example: Dice
def draw(dice: Dice) -> Changes:
    return {name: dice.integer(10, 99) for name in dice.sample(["tea", "jam", "rice"], 2)}


# Example: Instance
def instruction(instance: Instance[Changes]) -> str:
    changes = " and ".join(f"{name} to {price}" for name, price in instance.values.items())
    return f"In {PRICES}, set {changes}. Change nothing else."


# Example: Stage
def setup(stage: Stage[Changes]) -> None:
    stage.write(PRICES, "tea 3\njam 4\nrice 5\n")


# Example: Collector
def collect(evidence: Collector[Changes]) -> None:
    evidence.file(PRICES)


# Example: decode_text
def read_rows(data: bytes) -> list[list[str]]:
    return [line.split() for line in decode_text(data).split("\n") if line.strip()]


# Example: parsing
def read_pairs(data: bytes) -> list[tuple[str, int]]:
    rows = read_rows(data)
    with parsing("a price list"):
        return [(name, int(price)) for name, price in rows]


# Example: Malformed
def read_prices(data: bytes) -> dict[str, int]:
    pairs = read_pairs(data)
    if len(dict(pairs)) < len(pairs):
        raise Malformed("an item has two prices")
    return dict(pairs)


# Example: Snapshot
def prices(state: Snapshot) -> dict[str, int]:
    return state.read(PRICES, read_prices)


# Example: Outcome
def priced(name: str, wanted: int | None, found: int | None) -> Outcome:
    return Outcome(found == wanted, f"{name} at {wanted}", f"{name} at {found}", PRICES)


# Example: Case
def kept(case: Case[Changes], name: str) -> Outcome:
    return priced(name, prices(case.before).get(name), prices(case.after).get(name))


# Example: pro_rata
def repriced(case: Case[Changes]) -> Outcome:
    now = prices(case.after)
    return pro_rata({name: priced(name, new, now.get(name)) for name, new in case.values.items()})


# Example: all_of
def rest_kept(case: Case[Changes]) -> Outcome:
    others = (prices(case.before) | prices(case.after)).keys() - case.values.keys()
    return all_of(*(kept(case, name) for name in sorted(others)))


# Example: goal
REPRICED = goal("repriced", 80, "the items have their new prices", repriced)

# Example: guard
REST_KEPT = guard("rest-kept", 20, "no other item changed", rest_kept)


# Example: Scene
def saving(line_end: str = "\n", **extra: int) -> Act[Changes]:
    def act(scene: Scene[Changes]) -> None:
        new = read_prices(scene.read(PRICES)) | scene.values | extra
        scene.write(PRICES, line_end.join(f"{name} {price}" for name, price in new.items()))

    return act


# Example: solution
RIGHT = [solution("edited", saving()), solution("saved on Windows", saving("\r\n"))]

# Example: near_miss
NEARLY = [
    near_miss("an item added", saving(salt=1), loses="rest-kept", score=0.8),
    near_miss("left as it was", lambda scene: None, loses="repriced", score=0),
]

# Example: Proofs
proofs = Proofs([*RIGHT, *NEARLY])

# Example: Task
task = Task(
    id="shop/reprice",
    title="Change two prices",
    difficulty=1,
    footing="documented",
    platforms=("linux", "macos", "windows"),
    values=Changes,
    draw=draw,
    instruction=instruction,
    setup=setup,
    changes=[PRICES],
    collect=collect,
    criteria=[REPRICED, REST_KEPT],
    proofs=proofs,
)

# Example: Family
family = Family([task])
