"""Writing a file so that a failure leaves the old one whole."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from askwell.errors import AskwellError


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a scratch path to write; it takes the place of `target` only if the block finishes."""
    try:
        with tempfile.TemporaryDirectory(prefix=".askwell-", dir=target.parent) as folder:
            scratch = Path(folder) / target.name
            yield scratch
            if scratch.is_file():
                with scratch.open("rb+") as written:
                    os.fsync(written.fileno())
            scratch.replace(target)
    except OSError as error:
        raise AskwellError(f"Cannot write {target}: {error.strerror or error}.") from error
