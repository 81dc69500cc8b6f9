from .decoding import read_standard_input as read_standard_input, read_text as read_text, suffix_of as suffix_of
from .ingest.file_registry import FileState as FileState
from .ingest.writer import AddReport as AddReport, Remark as Remark
from .library import Summary as Summary
from .model import Document as Document
from .structure.blocks import Block as Block
from .tables.catalogue import ListedTable as ListedTable
from .tables.cells import Cell as Cell
from .tables.rows import STANDARD_INPUT as STANDARD_INPUT, numbered_rows as numbered_rows
from .tables.table import Table as Table
