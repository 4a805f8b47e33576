"""A report as a web page, in which each episode can be stepped through."""
