"""models fetch and models list."""

from askwell.cli.output import Arguments, Commands, add_command, progress, show
from askwell.language.models import downloads
from askwell.project import Project


def register(commands: Commands) -> None:
    actions = commands.add_parser("models", help="the pretrained models").add_subparsers(required=True)
    add_command(actions, "fetch", fetch, "download every model, to work offline", missing="empty")
    add_command(actions, "list", list_models, "say which models are here, and where", missing="empty")


def fetch(project: Project, arguments: Arguments) -> None:
    downloads.fetch_all(progress=progress)
    list_models(project, arguments)


def list_models(project: Project, arguments: Arguments) -> None:
    for name, model in downloads.MODELS.items():
        folder, fetched = downloads.models_folder() / model.folder, downloads.is_fetched(name)
        state = str(folder) if fetched else f"not downloaded ({model.megabytes} MB)"
        show(arguments, {"model": name, "fetched": fetched, "folder": str(folder)}, f"{model.title:18}{state}")
