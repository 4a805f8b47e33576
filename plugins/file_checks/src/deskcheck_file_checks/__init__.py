"""Tasks for deskcheck that are one TOML or JSON file, with no Python."""
