"""The stand-in's users."""

from __future__ import annotations

from deskcheck_kit.web.server import Refusal, Request, Routes
from deskcheck_kit.web.tape import Json
from deskcheck_notion.stand_in.store import Store, paged

routes = Routes()


def user(store: Store, user_id: str) -> Json:
    """Describe a member, or the integration's own bot."""
    common = {"object": "user", "id": user_id, "avatar_url": None}
    if user_id == store.bot:
        owner = {"type": "workspace", "workspace": True}
        return common | {"name": "deskcheck", "type": "bot", "bot": {"owner": owner}}
    if user_id not in store.people:
        raise Refusal(404, "object_not_found", f"No user with ID {user_id} is in the workspace.")
    return common | {"name": store.people[user_id], "type": "person", "person": {}}


@routes("GET", "/users")
def _list(store: Store, request: Request) -> Json:
    return paged([store.bot, *store.people], request.query, "user", lambda each: user(store, each))


@routes("GET", "/users/*")
def _retrieve(store: Store, _: Request, user_id: str) -> Json:
    return user(store, store.bot if user_id == "me" else user_id)
