"""From an episode to a verdict. Nothing here touches a machine."""
