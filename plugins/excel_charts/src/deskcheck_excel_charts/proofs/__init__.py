"""The end states that each task is held to. None is made from the readers' model."""
