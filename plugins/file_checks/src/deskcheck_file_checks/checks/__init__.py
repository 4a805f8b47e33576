"""The kinds of check. Each is its fields, how it is judged, and which changes it accounts for."""
