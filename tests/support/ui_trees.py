"""Shorthands for the tests of the UI drivers."""

from deskcheck import UiAction, UiQuery


def action(verb, index=0, **query):
    return UiAction(verb, UiQuery(**query), index)


def names(tree):
    return [node.name for node in tree.walk()][1:]
