"""Tables of the labels."""

from sqlite_utils import Migrations

migrations = Migrations("labels")
