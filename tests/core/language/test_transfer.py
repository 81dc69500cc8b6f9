import hashlib
import random
import socket
import ssl
import sys
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from types import SimpleNamespace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from askwell.errors import Cancelled
from askwell.language.models import http_download
from askwell.language.models.http_download import CHUNK, TransferFailed
from askwell.progress import silent

CONTENT = random.Random(0).randbytes(8 * CHUNK)


@pytest.fixture
def server(serve):
    started = serve()
    started.files["/"] = CONTENT
    return started


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds of each sleep, none of which is slept."""
    seconds = []
    monkeypatch.setattr(http_download, "time", SimpleNamespace(sleep=seconds.append))
    return seconds


@pytest.fixture
def download(tmp_path):
    def run(url, progress=silent):
        http_download.download(url, hashlib.sha256(CONTENT).hexdigest(), tmp_path / "weights", "Downloading", progress)
        return (tmp_path / "weights").read_bytes()

    return run


@pytest.fixture
def closed_port(server):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{refusing.getsockname()[1]}"


def cancel_at(moment):
    def progress(activity, done, total):
        if moment(activity, done):
            raise Cancelled

    return progress


def test_a_line_that_drops_more_often_than_the_retries_still_gets_there(server, download):
    server.faults, seen = [CHUNK] * 7, []
    assert download(server.url, lambda _, done, total: total and seen.append(done / total)) == CONTENT
    assert (server.starts, seen) == ([n * CHUNK for n in range(8)], [n / 8 for n in range(1, 9)])
    assert download(server.url) == CONTENT


@pytest.mark.parametrize("resumes", [True, False])
def test_a_cancelled_download_resumes_or_starts_over(server, download, resumes):
    server.resumes = resumes
    with pytest.raises(Cancelled):
        download(server.url, cancel_at(lambda _, done: done))
    assert (download(server.url), server.starts) == (CONTENT, [0, CHUNK * resumes])


def test_a_line_that_gains_no_ground_is_given_up(server, download):
    server.faults, server.resumes = [CHUNK] * 20, False
    with pytest.raises(TransferFailed, match=r"connection to 127\.0\.0\.1 keeps breaking off"):
        download(server.url)
    assert len(server.starts) == 6


def test_a_busy_server_is_waited_for_as_long_as_it_asks(server, download, waits):
    server.faults = [(429, {"Retry-After": "7"}), (503, {"Retry-After": "soon"})]
    assert (download(server.url), sum(waits)) == (CONTENT, pytest.approx(7 + 2))


def test_waiting_can_be_cancelled(server, download):
    server.faults = [(429, {"Retry-After": "200"})]
    with pytest.raises(Cancelled):
        download(server.url, cancel_at(lambda activity, _: "waiting" in activity))


@pytest.mark.parametrize(
    ("fault", "requests", "cause"),
    [
        ((429, {"Retry-After": "3600"}), 1, r"is limiting downloads \(429\). Try again in 60 minutes"),
        ((429, {}), 6, r"is limiting downloads \(429\). Try again later"),
        ((502, {}), 6, r"is in trouble \(502\)"),
        ((403, {}), 1, "answered 403. A firewall"),
        ((200, {}), 1, "arrived damaged.*sign-in page"),
    ],
)
def test_a_refusal_is_named(server, download, fault, requests, cause):
    server.faults = [fault] * 20
    with pytest.raises(TransferFailed, match=cause):
        download(server.url)
    assert len(server.starts) == requests


def test_no_connection_fails_at_once(closed_port, download, waits):
    with pytest.raises(TransferFailed, match=r"cannot be reached\. Connect to the internet"):
        download(closed_port)
    assert waits == []


def test_a_dead_proxy_is_named_without_its_password(server, closed_port, download, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", closed_port.replace("//", "//me:secret@"))
    with pytest.raises(TransferFailed, match="the proxy gave no way") as failure:
        download(server.url)
    assert "secret" not in str(failure.value)


@pytest.mark.parametrize("address", ["127.0.0.1/file", "http://", "http://[/file"])
def test_a_mirror_that_is_no_address_is_named(download, address):
    with pytest.raises(TransferFailed, match=r"HF_ENDPOINT.*must be a full"):
        download(address)


def test_a_server_that_speaks_no_tls_is_not_called_untrusted(server, download):
    with pytest.raises(TransferFailed, match="no secure connection"):
        download(server.url.replace("http:", "https:"))


@pytest.fixture
def company(serve, tmp_path, monkeypatch):
    """An HTTPS server whose certificate, in `company.pem`, nobody trusts yet."""
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=Acme"),
        datetime.now(UTC),
    )
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    (tmp_path / "company.pem").write_bytes(certificate.public_bytes(pem))
    (tmp_path / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "company.pem", tmp_path / "key.pem")
    for variable in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(variable, raising=False)
    server = serve(context)
    server.files["/"] = CONTENT
    return server


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a variable stand in for the system's certificates")
@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_a_companys_certificate_is_named_and_then_trusted(company, download, tmp_path, monkeypatch, variable):
    with pytest.raises(TransferFailed, match=r"does not trust the certificate of 127\.0\.0\.1"):
        download(company.url)
    monkeypatch.setenv(variable, str(tmp_path / "company.pem"))
    assert download(company.url) == CONTENT
    assert ssl.SSLContext.__module__ == "ssl"
