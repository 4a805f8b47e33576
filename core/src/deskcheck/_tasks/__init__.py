"""What a task author declares: tasks, criteria, rules and seeded values."""
