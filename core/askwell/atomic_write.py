"""Writing a file so that a failure leaves the old one whole."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from askwell.errors import AskwellError


@contextmanager
def replacing(target: Path, mode: int | None = None) -> Iterator[Path]:
    """Yield a scratch path for a file or folder; it takes the place of `target` only if the block finishes."""
    try:
        with tempfile.TemporaryDirectory(prefix=".askwell-", dir=target.parent) as folder:
            scratch = Path(folder) / target.name
            yield scratch
            if scratch.is_file():
                with scratch.open("rb+") as written:
                    os.fsync(written.fileno())
            elif target.is_dir():  # No system renames one folder over another that has files.
                target.rename(scratch.with_name(f"{target.name}.old"))
            if mode is not None:
                scratch.chmod(mode)
            scratch.replace(target)
    except OSError as error:
        raise AskwellError(f"Cannot write {target}: {error.strerror or error}.") from error
