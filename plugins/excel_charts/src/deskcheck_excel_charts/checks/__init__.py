"""What the tasks' criteria are made of. Each check compares one visible thing with its aim."""
