"""Backups, checking, recovery, and wiping what was removed."""
