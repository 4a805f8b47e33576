"""The fictional software that the tasks install and remove, and how setup makes it."""
