"""Where each app keeps its state, how that is collected, and how it is put together again."""
