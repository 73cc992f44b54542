"""The MCP tool that reads and searches the manual."""

from typing import Annotated

from pydantic import Field

from crumple.core.errors import CrumpleError
from crumple.frontends.docs import manual
from crumple.frontends.mcp.server import ToolResult, ToolServer


def register(server: ToolServer) -> None:
    @server.reads
    def docs(
        topic: Annotated[
            str | None,
            Field(
                max_length=200, description="A guide ('vehicles'), a kit's id, or one section ('api#limits')"
            ),
        ] = None,
        query: Annotated[str | None, Field(max_length=200, description="Words to find in every page")] = None,
    ) -> ToolResult:
        """Read a page of the manual as Markdown, or search it. With no argument, list the topics."""
        if topic and query:
            raise CrumpleError("Give either topic, to read a page, or query, to search them all.")
        if topic:
            return {"topic": topic, "markdown": manual.page(topic)}
        if query:
            hits = manual.search(query)
            return {
                "hits": [{"topic": hit.topic, "heading": hit.heading, "excerpt": hit.excerpt} for hit in hits]
            }
        return {"topics": {one.name: one.summary for one in manual.topics()}}
