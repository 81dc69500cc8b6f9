"""Tables of the index."""

from sqlite_utils import Migrations

migrations = Migrations("index")
