"""The kit that builds end states and holds a task's verdicts to them."""
