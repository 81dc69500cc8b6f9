"""`askwell labels ...`, train and evaluate."""

from askwell.cli.commands import Group
from askwell.cli.labels import editing, exchange, models, team, types

commands = Group("Labels")
labels = commands.add_group("labels", "Import, make and export labels; types, teams and model versions.")
labels.include(exchange.commands, editing.commands, types.commands, team.commands, models.commands)
commands.include(models.top_level)
