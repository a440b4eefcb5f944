"""Getting Neo4j Browser ready for the user's own fields."""

import os
import sys
import webbrowser
from contextlib import suppress
from urllib.parse import urlsplit

from fieldrank.answers.history import history
from fieldrank.errors import USER_ERRORS
from fieldrank.graphdb import browser, rankings
from fieldrank.graphdb.configuration import HOST
from fieldrank.progress import log
from fieldrank.ranking import topics
from fieldrank.wording import command, either
from fieldrank.workspace import Workspace

_USUAL_HTTP_PORT = 7474
_QUICK_PAPERS = 30_000


def browse(workspace: Workspace, opens: bool = True) -> str:
    """Writes the guide, and gives Browser's address with all of the sign-in but the password."""
    graph, server = workspace.graph, workspace.server
    bolt, user = urlsplit(graph.address.uri), graph.address.username
    origin = f"{bolt.hostname}:{_USUAL_HTTP_PORT}"
    log.info("Sign in as %s, with the NEO4J_PASSWORD that %s gives.", user, command("db env", "env"))
    if server and (ports := server.ports()):
        origin = f"{HOST}:{ports.http}"
        server.set_guide(pages := browser.pages(graph))
        _prepare_walks(workspace, pages)
    else:
        showing = either("`fieldrank query NAME --show`", "`show_query(name)`")
        log.info("Your own server has no Fieldrank guide. %s gives queries.", showing)
    address = f"http://{origin}/browser/?dbms={bolt.scheme}://{user}@{bolt.netloc}"
    # A text browser would take over the terminal, and cannot run Neo4j Browser.
    if opens and (sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys()):
        webbrowser.open(address)
    return address


def _prepare_walks(workspace: Workspace, pages: browser.Pages) -> None:
    """Makes the topics and main paths that the guide's queries read, where that takes only seconds."""
    for field in (name or None for name in pages):
        if rankings.size(workspace.graph, field)["papers"] <= _QUICK_PAPERS:
            # A field may have no paper that counts, and the database may be in the middle of a change.
            with suppress(*USER_ERRORS):
                topics.current(workspace, field)
                history(workspace, field)
