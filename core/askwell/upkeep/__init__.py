"""Looking after a project: backups of its labels, checking it, and recovering a damaged one."""
