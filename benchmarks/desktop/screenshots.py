"""Pictures of the window's pages on the sample, light and dark. For some other state, script a `WindowDriver`."""

from pathlib import Path

from askwell import sample
from askwell_desktop.shell.pages import PAGES
from benchmarks.desktop.driver import WindowDriver
from benchmarks.runner import main


def screenshots(pages: list[str], out: Path, project: Path | None, question: str) -> None:
    with WindowDriver(project) as driver:
        for title in pages:
            page = driver.window.show_page(title)
            if title == "Ask":
                page.ask(question)
            driver.shoot(out / title.lower())


if __name__ == "__main__":
    main(
        __doc__,
        screenshots,
        pages={"nargs": "+", "default": [page.title for page in PAGES]},
        out={"type": Path, "default": Path("screenshots")},
        project={"type": Path, "help": "a project to show in place of the sample"},
        question={"default": sample.QUESTIONS[0], "help": "what to ask on the Ask page"},
    )
