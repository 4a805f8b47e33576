"""The part of the Dataview plugin's query language that can be evaluated without the app.

A query that Dataview would refuse raises `Malformed`. One that it may accept, and that is outside
this subset, raises `Unavailable`: what that query shows cannot be told.
"""
