"""Tables found in the PDFs of the ICDAR 2013 competition, by its rule of neighbouring cells, and CPU time a page.

The reader was tuned on every other file in the order of their names, from the first. The rest are the other half.
"""

import json
import runpy
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import pypdfium2

from askwell.documents.model import Document
from askwell.documents.readers import pdf
from askwell.documents.readers.source import Source
from benchmarks.runner import main

Rows = list[list[str]]
Reader = Callable[[Path], tuple[list[Rows], float]]
"""Gives a file's tables, and the CPU seconds that finding them took."""

PEER_PROGRAM = """
import json, sys, time, {module}
began = time.process_time()
tables = {tables}
print(json.dumps([tables, time.process_time() - began]))
"""
PEERS = {
    "camelot": "[table.data for table in camelot.read_pdf(sys.argv[1], pages='all', flavor='hybrid')]",
    "pdfplumber": "[table for page in pdfplumber.open(sys.argv[1]).pages for table in page.extract_tables()]",
}


def report(name: str, read: Reader, data: Path, scorer: Path | None) -> None:
    folder, scoring = data / "real" / "pdf-tables", runpy.run_path(str(scorer or data / "../tools/score_tables.py"))
    files, truth = sorted((folder / "files").glob("*.pdf")), scoring["read_lines"](folder / "tables.jsonl")
    read(files[0])  # What is loaded once is no page's cost.
    results = {file: read(file) for file in files}
    for half, chosen in (("tune half", files[::2]), ("other half", files[1::2]), ("all", files)):
        names = {file.name for file in chosen}
        found = [{"document": file.name, "rows": rows} for file in chosen for rows in results[file][0]]
        score = scoring["score"]([table for table in truth if Path(table["document"]).name in names], found)
        pages = sum(len(pypdfium2.PdfDocument(file)) for file in chosen)
        figures = "  ".join(f"{measure} {score[measure]:.3f}" for measure in ("f1", "precision", "recall"))
        cost = 1000 * sum(results[file][1] for file in chosen) / pages
        print(f"{name:11} {half:11} {figures}  {cost:6.1f} ms of CPU a page, over {pages} pages", flush=True)


def askwell(data: Path, scorer: Path | None) -> None:
    def read(file: Path) -> tuple[list[Rows], float]:
        began = time.process_time()
        documents = [found for found in pdf.read(Source(file, file.read_bytes())) if isinstance(found, Document)]
        return [table.rows for document in documents for table in document.tables], time.process_time() - began

    report("Askwell", read, data, scorer)


def peers(data: Path, scorer: Path | None, peer: str) -> None:
    for module, tables in PEERS.items():
        if subprocess.run([peer, "-c", f"import {module}"], capture_output=True).returncode:
            print(f"{module} is not installed; name an interpreter that has it with --peer")
            continue
        command = [peer, "-c", PEER_PROGRAM.format(module=module, tables=tables)]
        report(
            module, lambda file, command=command: json.loads(subprocess.check_output([*command, file])), data, scorer
        )


if __name__ == "__main__":
    main(__doc__, askwell, peers, scorer={"type": Path, "help": "score_tables.py (default: in tools/, beside DATA)"})
