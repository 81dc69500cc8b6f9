"""Downloads in two stages: the models that find passages, and then the rest while questions are being asked."""

from collections.abc import Callable, Iterable
from functools import partial

from askwell.language import MODELS, fetch_all
from askwell.progress import Progress
from askwell_desktop.session.runner import Runner

FIRST, LATER = list(MODELS)[:3], list(MODELS)[3:]
KEY = "downloads"


def size_of(names: Iterable[str]) -> str:
    """Rounded, such as "200 MB"."""
    megabytes = round(sum(MODELS[name].megabytes for name in names), -1)
    return f"{megabytes} MB" if megabytes < 1000 else f"{megabytes / 1000:g} GB"


def fetch_later_models(runner: Runner, done: Callable[[], object]) -> None:
    """In a lane of its own, so that neither questions nor annotation wait for it."""
    if not runner.jobs.is_running(KEY):
        runner.run(_fetch_later, lambda _: done(), title="Downloading the readers", key=KEY, lane=KEY, pausable=True)


def _fetch_later(progress: Progress) -> None:
    def report(number: int, activity: str, done: int, total: int) -> None:
        progress(f"{activity} ({number} of {len(MODELS)})", done, total)

    for number, name in enumerate(LATER, len(FIRST) + 1):
        fetch_all([name], partial(report, number))
