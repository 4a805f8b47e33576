"""Remote machines and harness adapters for deskcheck."""
