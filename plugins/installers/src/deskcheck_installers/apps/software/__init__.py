"""The fictional software that setup makes."""
