"""The options that choose among the labels."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from askwell.cli.arguments import LazyChoice, flag, option
from askwell.cli.commands import Invocation


def filter_options(handler: Callable[..., None]) -> Callable[..., None]:
    """Add the filters to a command. Its handler gets them as one `LabelFilter`, named `filter`."""

    @option("--search", "text", default="", help="in the question or the comment")
    @option("--type", "types", multiple=True, help="a type, or a class such as LOC; may repeat")
    @option("--state", "states", type=LazyChoice("labels:STATES", "unlabelled"), multiple=True, help="may repeat")
    @option("--person", default="", help="that person's labels")
    @option("--share", type=click.Choice(["train", "check", "test"]), help="training, set aside or frozen")
    @flag("--overruled", help="labels that changed what was suggested")
    @flag("--disagree", help="labels that the models in use disagree with")
    @wraps(handler)
    def with_filter(cli: Invocation, *, disagree: bool, **values: Any) -> None:
        from askwell.labels import LabelFilter

        parts = {name: values.pop(name) for name in ("text", "types", "states", "person", "share", "overruled")}
        among = cli.project.models.disagreements(cli.progress) if disagree else None
        handler(cli, filter=LabelFilter(**parts, among=among), **values)

    return with_filter
