"""Fetches the pretrained models, once, and again if their files are damaged."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from askwell.errors import ModelUnavailable
from askwell.language.models.model_files import PUBLISHED, SPACY_SIZES, TUNED, has_files, has_graph
from askwell.progress import Progress, silent
from askwell_resources import FOLDER

SPACY_PACKAGE = "spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0.conda"
SPACY_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


@dataclass(frozen=True)
class HubFile:
    repository: str
    revision: str
    name: str
    sha256: str

    @property
    def url(self) -> str:
        hub = _mirror("HF_ENDPOINT") or "https://huggingface.co"
        return f"{hub}/{self.repository}/resolve/{self.revision}/{self.name}"


@dataclass(frozen=True)
class Model:
    title: str
    folder: str
    """Its number rises when the files or their conversion change."""
    megabytes: int
    sizes: Mapping[str, int]
    """Of the files that are kept as they were downloaded."""
    files: tuple[HubFile, ...] = ()
    graphs: Mapping[str, str] = field(default_factory=lambda: {PUBLISHED: ""})
    """Each graph that is made of those files, with the shipped fine-tuning that goes into it."""


def _mirror(variable: str) -> str:
    return os.environ.get(variable, "").strip().rstrip("/")


def _hub(repository: str, revision: str, **digests: str) -> tuple[HubFile, ...]:
    names = {"config": "config.json", "weights": "model.safetensors", "tokenizer": "tokenizer.json"}
    return tuple(HubFile(repository, revision, names[part], sha256) for part, sha256 in digests.items())


_TINY_ROBERTA = _hub(
    "deepset/tinyroberta-squad2",
    "12b287c9df677e28b07f0a023850dba68c997dbf",
    config="7ce4cd7a367750fda5a31ac623632463a07f853fc65b1079c27ff4e8bb52ad67",
    weights="39955cbf5f636762a2ef642b718c8c6e172d153c94a13de40b37efd00822cd80",
    tokenizer="33465117406b9007673e8ba283f7f1383d9b5094df947481af60eec94ed7d7bd",
)
_ROBERTA = _hub(
    "deepset/roberta-base-squad2",
    "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4",
    config="64fa58495a722d57609c22f199824bfe98c19be068136a70c268214a08cb8060",
    weights="ac5db66fdcfecb400345d09787b71009d60805ef9883451071669cf951b5e2c7",
)
_ENCODER = _hub(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    config="953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
    weights="53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    tokenizer="be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
)
_RERANKER = _hub(
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    config="380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc",
    weights="821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
    tokenizer="d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
)
_JUDGE = _hub(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    config="a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57",
    weights="06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
    tokenizer="05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
)
MODELS = {
    "spacy": Model("English parser", "en_core_web_sm-3.8.0", 13, SPACY_SIZES),
    "encoder": Model("sentence encoder", "encoder-1", 91, {"tokenizer.json": 466_247}, _ENCODER),
    "reranker": Model(
        "reranker", "reranker-2", 92, {"tokenizer.json": 711_396}, _RERANKER, {PUBLISHED: "", TUNED: "reranker.npz"}
    ),
    "reader": Model("reader", "reader-1", 327, {"tokenizer.json": 1_355_881}, _TINY_ROBERTA),
    "large-reader": Model(
        "large reader", "large-reader-1", 498, {"tokenizer.json": 1_355_881}, (*_ROBERTA, _TINY_ROBERTA[-1])
    ),
    "judge": Model("yes-or-no judge", "judge-2", 378, {"tokenizer.json": 8_656_646}, _JUDGE, {TUNED: "judge.npz"}),
}


def models_folder() -> Path:
    return Path(os.environ.get("ASKWELL_MODELS") or platformdirs.user_cache_path("askwell", appauthor=False) / "models")


def is_fetched(name: str) -> bool:
    """Whether the model is here, with no file missing or cut short."""
    model = MODELS[name]
    folder = models_folder() / model.folder
    return has_files(folder, model.sizes) and (
        not model.files or all(has_graph(folder / graph) for graph in model.graphs)
    )


def needed(reader: bool) -> list[str]:
    """The models that answering takes, with or without the neural ones, in the order in which they add most."""
    return list(MODELS) if reader else ["spacy", "encoder"]


def fetch_all(names: Iterable[str] = MODELS, progress: Progress = silent) -> None:
    for name in names:
        fetch(name, progress)


def fetch(name: str, progress: Progress = silent) -> Path:
    """The model's folder, downloaded first if need be. It appears only when complete."""
    model = MODELS[name]
    folder = models_folder() / model.folder
    if is_fetched(name):
        return folder
    from filelock import FileLock

    from askwell.language.models.http_download import TransferFailed

    partial = folder.with_name(folder.name + ".partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(folder.name + ".lock")):
            if not is_fetched(name):
                partial.mkdir(exist_ok=True)
                ready = (_prepare_checkpoint if model.files else _prepare_spacy)(model, partial, progress)
                if folder.is_dir() and not folder.is_symlink():
                    shutil.rmtree(folder)
                folder.unlink(missing_ok=True)
                ready.rename(folder)
                shutil.rmtree(partial)
    except (TransferFailed, OSError) as error:
        cause = str(error)
        if isinstance(error, OSError) and error.strerror:
            cause = f"{error.strerror}. Make room in the models folder, or name another in ASKWELL_MODELS."
        state = ", whose files are incomplete," if os.path.isdir(folder) else ""  # noqa: PTH112 (it never raises)
        raise ModelUnavailable(
            f"Askwell needs its {model.title} ({model.megabytes} MB){state} and could not download it: "
            f"{cause.rstrip('.')}. Or run `askwell models fetch` on another computer and copy its models folder to "
            f"{folder.parent}."
        ) from error
    return folder


@contextmanager
def loading(name: str) -> Iterator[Path]:
    """Gives the model's folder, and names it if the block cannot read its files."""
    folder = fetch(name)
    try:
        yield folder
    except Exception as error:  # The libraries' errors share no narrower base.
        raise ModelUnavailable(
            f"The {MODELS[name].title} could not be loaded ({str(error) or 'out of memory'}). If its files are "
            f"damaged, delete {folder} and run `askwell models fetch`."
        ) from error


def _prepare_checkpoint(model: Model, partial: Path, progress: Progress) -> Path:
    from askwell.language.models.http_download import download
    from askwell.language.models.onnx_graph import convert
    from askwell.workers import Workers

    for file in model.files:
        download(file.url, file.sha256, partial / file.name, f"Downloading the {model.title}", progress)
    progress(f"Preparing the {model.title}", 0, 0)
    ready = partial / "ready"
    ready.mkdir(exist_ok=True)
    shutil.copy(partial / "tokenizer.json", ready)
    with Workers(1) as worker:  # Converting holds the interpreter for seconds and takes much memory.
        for graph, tuning in model.graphs.items():
            worker.submit(convert, partial, ready / graph, FOLDER / "models" / tuning if tuning else None).result()
    return ready


def _prepare_spacy(model: Model, partial: Path, progress: Progress) -> Path:
    from rattler import Channel
    from rattler.package_streaming import extract

    from askwell.language.models.http_download import download

    # The checksum fixes the file, so there is nothing to look up, and it comes by the same way as the other models.
    mirror = _mirror("CONDA_CHANNEL_ALIAS")
    channel = f"{mirror}/conda-forge/" if mirror else Channel("conda-forge").base_url
    archive = partial / SPACY_PACKAGE
    download(f"{channel}noarch/{SPACY_PACKAGE}", SPACY_SHA256, archive, f"Downloading the {model.title}", progress)
    extract(archive, partial / "package")
    return next((partial / "package").rglob("config.cfg")).parent
