"""A document's blocks, grids and mail ids as the JSON of its `structure` column."""

import json
from dataclasses import astuple
from typing import Any

from askwell.documents.model import Document
from askwell.documents.structure.blocks import Block
from askwell.documents.tables.table import Grid
from askwell.spans import Span


def structure_json(document: Document) -> str:
    """Empty for a document that has none."""
    parts = {
        "marked": list(map(astuple, document.marked)),
        "grids": [{**vars(grid), "span": _pair(grid.span), "caption": _pair(grid.caption)} for grid in document.grids],
        "message_ids": document.message_ids,
    }
    return json.dumps(parts, separators=(",", ":")) if any(parts.values()) else ""


def structure_fields(stored: str) -> dict[str, Any]:
    """As arguments for a `Document`."""
    if not stored:
        return {}
    parts = json.loads(stored)
    marked = (Block(kind, Span(*span), lead and Span(*lead), level) for kind, span, lead, level in parts["marked"])
    return {
        "marked": tuple(marked),
        "grids": tuple(map(_grid, parts["grids"])),
        "message_ids": tuple(parts["message_ids"]),
    }


def _pair(span: Span | None) -> tuple[int, int] | None:
    return (span.start, span.end) if span else None


def _grid(stored: dict[str, Any]) -> Grid:
    fields: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()
    }
    fields |= {name: Span(*stored[name]) for name in ("span", "caption") if stored[name]}
    fields["merges"] = tuple(map(tuple, stored["merges"]))
    return Grid(**fields)
