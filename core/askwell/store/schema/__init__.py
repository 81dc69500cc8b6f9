"""The tables of a project. A released migration never changes; a change of format is one more set of them."""

from askwell.store.schema import (
    documents,
    files,
    findings,
    format_2,
    format_3,
    index,
    knowledge,
    labels,
    sheets,
    table_queries,
)

APPLICATION_ID = 0x41534B57  # "ASKW"
MIGRATION_SETS = tuple(
    module.migrations
    for module in (documents, files, index, knowledge, labels, format_2, format_3, findings, table_queries, sheets)
)
