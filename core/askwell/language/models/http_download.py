"""Brings one file over HTTP: it resumes, retries, and says why it failed. Nothing else touches the network."""

import hashlib
import math
import os
import ssl
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
import truststore
from requests import exceptions
from requests.adapters import HTTPAdapter
from urllib3.exceptions import HTTPError, InvalidHeader, MaxRetryError
from urllib3.util import Retry

from askwell.errors import AskwellError
from askwell.progress import Progress

CHUNK = 1 << 18
RETRY = Retry(total=5, backoff_factor=1, status_forcelist=(408, 429, 500, 502, 503, 504))
LONGEST_WAIT_SECONDS = 300
"""That a server may ask for. Hugging Face counts requests over five minutes."""
_MIRRORS = "HF_ENDPOINT or CONDA_CHANNEL_ALIAS"


class TransferFailed(AskwellError):
    """Its message completes "Could not download it: "."""


def download(url: str, sha256: str, target: Path, activity: str, progress: Progress) -> None:
    """Continue `target` from where it ends, then check it."""
    retry, furthest = RETRY, _size(target)
    # The loop is here and not in the adapter, which cannot resume a body, nor be cancelled while it waits.
    while True:
        try:
            _continue(url, target, activity, progress)
            break
        except (requests.RequestException, HTTPError) as error:
            if _size(target) > furthest:  # A poor line may drop often, and still get there.
                retry, furthest = RETRY, _size(target)
            seconds = _asked_wait(error)
            if not _may_pass(error, retry) or not retry.total or seconds > LONGEST_WAIT_SECONDS:
                raise TransferFailed(_cause(error, url)) from error
            retry = retry.increment()
        for _ in range(math.ceil(10 * max(seconds, retry.get_backoff_time()))):
            progress(f"{activity}: waiting to try again", 0, 0)
            time.sleep(0.1)
    with target.open("rb") as file:
        intact = hashlib.file_digest(file, "sha256").hexdigest() == sha256
    if not intact:
        target.unlink()
        raise TransferFailed("it arrived damaged. If this network has a sign-in page, sign in; then try again.")


class _SystemTrust(HTTPAdapter):
    """Also trusts the certificates that the system does, such as a company's, and leaves `ssl` itself alone."""

    def build_connection_pool_key_attributes(self, *arguments: Any, **options: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*arguments, **options)
        return host, {**pool, "ssl_context": truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}


def _continue(url: str, target: Path, activity: str, progress: Progress) -> None:
    have = _size(target)
    progress(activity, 0, 0)
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with requests.Session() as session:
        session.mount("https://", _SystemTrust())
        with session.get(url, headers=headers, stream=True, timeout=(10, _patience())) as response:
            if response.status_code == requests.codes.range_not_satisfiable and have:  # It is all here.
                return
            response.raise_for_status()
            with target.open("ab" if response.status_code == requests.codes.partial_content else "wb") as file:
                total = file.tell() + (response.raw.length_remaining or 0)
                for chunk in response.raw.stream(CHUNK, decode_content=True):
                    file.write(chunk)
                    progress(activity, file.tell(), max(total, file.tell()))


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0


def _patience() -> int:
    """For how many seconds a server may be silent. A caching mirror may need more, by Hugging Face's own setting."""
    given = os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "")
    return min(max(int(given), 1), 3600) if given.isdecimal() else 30


def _asked_wait(error: Exception) -> float:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        with suppress(InvalidHeader):
            return RETRY.parse_retry_after(error.response.headers.get("Retry-After", "0"))
    return 0


def _never_connected(error: Exception) -> bool:
    return isinstance(error, requests.ConnectionError) and any(isinstance(arg, MaxRetryError) for arg in error.args)


def _is_bad_address(error: Exception) -> bool:
    return isinstance(error, ValueError | requests.TooManyRedirects)


def _may_pass(error: Exception, retry: Retry) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return retry.is_retry("GET", error.response.status_code)
    if _never_connected(error):  # At first that is a computer with no network; after a cut, it may be coming back.
        return bool(retry.history)
    return not _is_bad_address(error)


def _cause(error: Exception, url: str) -> str:
    """The libraries' own words are no help to a reader, and may hold a proxy's password."""
    if _is_bad_address(error):
        return f"its address leads nowhere. If {_MIRRORS} or HTTPS_PROXY is set, it must be a full https:// address."
    host = urlsplit(getattr(getattr(error, "request", None), "url", url)).hostname
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        if not RETRY.is_retry("GET", status):
            return f"{host} answered {status}. A firewall may block it, or a mirror named in {_MIRRORS} may lack it."
        minutes = math.ceil(_asked_wait(error) / 60)
        state = "is limiting downloads" if status == requests.codes.too_many_requests else "is in trouble"
        return f"{host} {state} ({status}). Try again {f'in {minutes:,} minutes' if minutes > 1 else 'later'}."
    if isinstance(error, exceptions.ProxyError):
        return f"the proxy gave no way to {host}. Check HTTPS_PROXY, or the system's proxy settings."
    if isinstance(error, exceptions.SSLError) and _is_caused_by(error, ssl.SSLCertVerificationError):
        return (
            f"this computer does not trust the certificate of {host}. Check the date. On a company's network, add "
            "its certificate to the system's, or name that file in REQUESTS_CA_BUNDLE."
        )
    if isinstance(error, exceptions.SSLError):
        return f"no secure connection could be made to {host}. A firewall or a sign-in page may be in the way."
    if _never_connected(error):
        return f"{host} cannot be reached. Connect to the internet and try again."
    return f"the connection to {host} keeps breaking off. Try again; the download resumes where it stopped."


def _is_caused_by(error: BaseException | None, kind: type[Exception]) -> bool:
    return error is not None and (isinstance(error, kind) or _is_caused_by(error.__cause__ or error.__context__, kind))
