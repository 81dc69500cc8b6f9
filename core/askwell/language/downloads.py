"""Fetches the pretrained models, once. Nothing else in Askwell touches the network."""

import hashlib
import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from askwell.errors import ModelUnavailable
from askwell.progress import Progress, silent

CHUNK = 1 << 18
TIMEOUT_SECONDS = (10, 300)
SPACY_PACKAGE = "spacy-model-en_core_web_sm ==3.8.0"
SPACY_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


@dataclass(frozen=True)
class HubFile:
    repository: str
    revision: str
    name: str
    sha256: str

    @property
    def url(self) -> str:
        hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co")
        return f"{hub}/{self.repository}/resolve/{self.revision}/{self.name}"


@dataclass(frozen=True)
class Model:
    title: str
    folder: str
    """Its number rises when the files or their conversion change."""
    megabytes: int
    files: tuple[HubFile, ...] = ()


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
MODELS = {
    "spacy": Model("English parser", "en_core_web_sm-3.8.0", 13),
    "encoder": Model("sentence encoder", "encoder-1", 91, _ENCODER),
    "reranker": Model("reranker", "reranker-1", 92, _RERANKER),
    "reader": Model("reader", "reader-1", 327, _TINY_ROBERTA),
    "large-reader": Model("large reader", "large-reader-1", 498, (*_ROBERTA, _TINY_ROBERTA[-1])),
}


def models_folder() -> Path:
    return Path(os.environ.get("ASKWELL_MODELS") or platformdirs.user_cache_path("askwell", appauthor=False) / "models")


def is_fetched(name: str) -> bool:
    return (models_folder() / MODELS[name].folder).is_dir()


def needed(reader: bool) -> list[str]:
    """The models that answering takes, with or without the reranker and readers."""
    return list(MODELS) if reader else ["spacy", "encoder"]


def fetch_all(names: Iterable[str] = MODELS, progress: Progress = silent) -> None:
    for name in names:
        fetch(name, progress)


def fetch(name: str, progress: Progress = silent) -> Path:
    """The model's folder, downloaded first if need be. It appears only when complete."""
    model = MODELS[name]
    folder = models_folder() / model.folder
    if folder.is_dir():
        return folder
    from filelock import FileLock

    partial = folder.with_name(folder.name + ".partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(folder.name + ".lock")):
            if not folder.is_dir():
                partial.mkdir(exist_ok=True)
                prepare = _prepare_checkpoint if model.files else _prepare_spacy
                prepare(model, partial, progress).rename(folder)
                shutil.rmtree(partial)
    except OSError as error:
        # The errors of `requests` are OSErrors with no `strerror`, and their text is no help to a reader.
        cause = error.strerror or ("the connection failed" if type(error) is not OSError else str(error))
        raise ModelUnavailable(
            f"Askwell needs its {model.title} ({model.megabytes} MB) and could not download it: {cause}. "
            "Connect to the internet and try again; the download resumes where it stopped. Or run "
            f"`askwell models fetch` on another computer and copy its models folder to {folder.parent}."
        ) from error
    return folder


def download(url: str, sha256: str, target: Path, activity: str, progress: Progress) -> None:
    """Continue `target` from where it ends, then check it."""
    import requests

    have = target.stat().st_size if target.exists() else 0
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        if response.status_code != requests.codes.range_not_satisfiable:  # That one says it is all here.
            if not response.ok:
                raise OSError(f"the server answered {response.status_code}")
            with target.open("ab" if response.status_code == requests.codes.partial_content else "wb") as file:
                total = file.tell() + int(response.headers.get("Content-Length", 0))
                for chunk in response.iter_content(CHUNK):
                    file.write(chunk)
                    progress(activity, file.tell(), max(total, file.tell()))
    with target.open("rb") as file:
        intact = hashlib.file_digest(file, "sha256").hexdigest() == sha256
    if not intact:
        target.unlink()
        raise OSError("it arrived damaged")


def _prepare_checkpoint(model: Model, partial: Path, progress: Progress) -> Path:
    from askwell.language.onnx_graph import convert
    from askwell.workers import Workers

    for file in model.files:
        download(file.url, file.sha256, partial / file.name, f"Downloading the {model.title}", progress)
    progress(f"Preparing the {model.title}", 0, 0)
    ready = partial / "ready"
    ready.mkdir(exist_ok=True)
    shutil.copy(partial / "tokenizer.json", ready)
    with Workers(1) as worker:  # Converting holds the interpreter for seconds and takes much memory.
        worker.submit(convert, partial, ready / "model.onnx").result()
    return ready


def _prepare_spacy(model: Model, partial: Path, progress: Progress) -> Path:
    import asyncio

    from rattler import Gateway
    from rattler.package_streaming import extract

    async def locate() -> list[str]:
        gateway = Gateway(cache_dir=partial / "repodata")
        (records,) = await gateway.query(["conda-forge"], ["noarch"], [SPACY_PACKAGE], recursive=False)
        return [record.url for record in records if record.sha256 == bytes.fromhex(SPACY_SHA256)]

    activity = f"Downloading the {model.title}"
    progress(activity, 0, 0)
    try:
        (url,) = asyncio.run(locate())
    except Exception as error:  # rattler's errors share no narrower base.
        raise OSError("the connection failed") from error
    archive = partial / url.rpartition("/")[2]
    download(url, SPACY_SHA256, archive, activity, progress)
    extract(archive, partial / "package")
    return next((partial / "package").rglob("config.cfg")).parent
