"""The tables of a project. A released migration never changes; a change of format is one more migration."""

from askwell.store.schema import documents, files, index, knowledge, labels

MIGRATION_SETS = (documents.migrations, files.migrations, index.migrations, knowledge.migrations, labels.migrations)
