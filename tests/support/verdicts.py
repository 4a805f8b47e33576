"""Made-up verdicts, for tests of reports."""

HOSTILE = '=cmd|"<img src=x onerror=document.title=1></td><script>document.title=1</script>\x1b[2J'


def verdict(agent, task, score, seed=0, **more):
    status = "error" if score is None else {0: "failed", 1: "passed"}.get(score, "partial")
    criteria = [{"id": "goal", "earned": score, "expected": "right", "observed": "wrong"}]
    row = {"task": task, "seed": seed, "status": status, "score": score, "criteria": criteria}
    return row | {"labels": {"agent": agent}} | more
