"""On a table of 100,000 rows: how long the window stalls while a query is shown, scrolled and corrected."""

import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from askwell import Project
from askwell.answers import Condition
from askwell_desktop.shell.application import favour_the_ui_thread
from benchmarks.desktop.driver import WindowDriver, wait
from benchmarks.desktop.responsiveness import stalls
from benchmarks.runner import main

ROWS, SCROLLS = 100_000, 100
REGIONS, PRODUCTS = ("North", "South", "East", "West"), ("Tea", "Jam", "Oats", "Honey", "Rice")
CORRECTIONS = {
    "the operation": {"operation": "average"},
    "a value": {"conditions": (Condition("Region", "=", ("South",)),)},
    "to all the rows": {"conditions": ()},
    "to a test of another column": {"conditions": (Condition("Units", ">", ("20",)),)},
}


def write_sales(path: Path) -> None:
    chance = random.Random(1)
    rows = (
        f"A{number},2025-{chance.randint(1, 12):02}-{chance.randint(1, 28):02},{chance.choice(REGIONS)},"
        f"{chance.choice(PRODUCTS)},{chance.randint(1, 40)},{chance.randint(500, 90_000) / 100:.2f}\n"
        for number in range(ROWS)
    )
    path.write_text("Order,Date,Region,Product,Units,Amount\n" + "".join(rows), encoding="utf-8")


def use(driver: WindowDriver) -> None:
    page = driver.window.page("Ask")
    work, delays = page.inspector.work, []
    with stalls("Asking, and showing the query"):
        page.ask("What is the total amount for the North region?")
        driver.settle()
    with stalls("Scrolling, with all rows and with those used"):
        for _ in range(2):
            work.only_used.toggle()
            bar = work.grid.verticalScrollBar()
            for step in range(SCROLLS):
                bar.setValue(bar.maximum() * step // SCROLLS)
                wait(10)
    for name, parts in CORRECTIONS.items():
        with stalls(f"Correcting {name}"):
            started, query = time.perf_counter(), replace(work.bar.query, **parts)
            work.bar.correct(query)
            for shown in (lambda: work.computation, lambda: page.answers.found.computation):
                while shown().query != query:
                    wait(2)
                delays.append(f"{1000 * (time.perf_counter() - started):.0f}")
            driver.settle()
    print(
        f"\nFrom each correction to its result: {', '.join(delays[::2])} ms; to its card: {', '.join(delays[1::2])} ms"
    )


def long_table() -> None:
    favour_the_ui_thread()
    with tempfile.TemporaryDirectory() as scratch:
        write_sales(sales := Path(scratch, "sales.csv"))
        with Project(Path(scratch, "sales.askwell")) as project:
            project.init(annotate=False)
            project.add(sales)
        with WindowDriver(project.path) as driver:
            print("| Work | Longest stall | Watched for | Peak memory |\n|---|---|---|---|")
            use(driver)


if __name__ == "__main__":
    main(__doc__, long_table)
