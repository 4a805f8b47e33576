"""Writing a database as Notes would, for folder machines and proofs. Never for a real Mac.

It shares no code with the readers. What it writes follows databases that Notes wrote, less
the edit history inside each body, so Notes itself is not meant to open it.
"""
