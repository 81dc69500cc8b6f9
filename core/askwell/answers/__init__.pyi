from .model import (
    Answer as Answer,
    Answers as Answers,
    Computation as Computation,
    Evidence as Evidence,
    Outdated as Outdated,
    SubQuestion as SubQuestion,
    Verdict as Verdict,
)
from .sheets.model import (
    Cell as Cell,
    Column as Column,
    FilledSheet as FilledSheet,
    Row as Row,
    Sheet as Sheet,
    SheetAnswer as SheetAnswer,
)
from .tables.computations import ColumnChoice as ColumnChoice, table_document as table_document
from .tables.query import (
    ARITHMETIC as ARITHMETIC,
    COMPARISONS as COMPARISONS,
    GROUPS as GROUPS,
    OPERATIONS as OPERATIONS,
    RANK_TESTS as RANK_TESTS,
    ROW_TESTS as ROW_TESTS,
    TESTS as TESTS,
    VALUE_TESTS as VALUE_TESTS,
    Condition as Condition,
    TableQuery as TableQuery,
)
from .tables.saved import SavedQuery as SavedQuery
