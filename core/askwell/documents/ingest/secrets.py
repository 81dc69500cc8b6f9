"""Keys and passwords that lie among people's documents, and must not end up in a project."""

import re

REASON = "it seems to hold a key or a password; add it by name to have it read"
LARGEST = 32_000
"""A larger file with a key in it is more likely a manual."""

_NAME = re.compile(
    r"""id_(rsa|dsa|ecdsa|ed25519)(_\w+)? | _netrc | htpasswd | g?shadow | kubeconfig
    | (application_default_)?credentials(\.json)? | client_secrets?(_.*)?\.json | (secrets?|tokens?)(\.json)?
    | .*access_?keys\.csv""",
    re.IGNORECASE | re.VERBOSE,
)
_CONTENT = re.compile(
    rb"""-----BEGIN\ [A-Z ]*PRIVATE\ KEY(\ BLOCK)?-----[^.]{0,200}?[A-Za-z0-9+/]{40}
    | PuTTY-User-Key-File-\d
    | (?i:aws_secret_access_key)\W{1,5}[A-Za-z0-9+/]{40}
    | (?i:secret\ access\ key),?[^\n]*\n.*\bAKIA[A-Z0-9]{16},
    | "type"\s*:\s*"(service_account|authorized_user)".*"(private_key|refresh_token)"\s*:""",
    re.VERBOSE | re.DOTALL,
)


def is_secret_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def holds_secret(data: bytes) -> bool:
    return len(data) <= LARGEST and bool(_CONTENT.search(data))
