"""A verifier of our own, with the manners of OpenComputer's. MARKED-VERIFIER"""

import colorsys  # noqa: F401 - nothing else imports it, so a planted one would be loaded
import json
import sys
from pathlib import Path


def answer(name, path=""):
    if name == "read":
        return {"text": Path(path).read_text()}
    if name == "exists":
        return {"exists": Path(path).exists()}
    if name == "ratio":
        return {"ratio": 6 / int(Path(path).read_text())}
    if name == "open":
        return {"open": any(Path(path).glob(".~lock.*"))}
    if name == "die":
        sys.exit("no JSON today")
    return {"error": f"Unknown command: {name}"}


if __name__ == "__main__":
    try:
        print(json.dumps(answer(*sys.argv[1:])))  # noqa: T201
    except Exception as error:  # noqa: BLE001
        print(json.dumps({"error": str(error)}))  # noqa: T201
        sys.exit(1)
