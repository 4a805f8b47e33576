"""The core's version, as verdicts and episodes record it."""

VERSION = "0.1.0+src"
