"""The mail providers that pbm knows, and which of them keeps a given mailbox."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_LOOKUP_SECONDS = 4


@cache
def providers() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "providers.toml").read_text(encoding="utf-8"))


def provider_by_address(address: str) -> str:
    """Empty if none is known. Asks no server."""
    return _by_domain().get(_domain_of(address), "")


def provider_by_mx(address: str) -> str:
    """The provider that receives mail for a club's own domain. Empty if it is unknown, or DNS gives no answer."""
    import dns.exception
    import dns.resolver

    try:
        records = list(dns.resolver.resolve(f"{_domain_of(address)}.", "MX", lifetime=_LOOKUP_SECONDS))
    except dns.exception.DNSException:
        return ""
    # Servers of a later preference only stand in for the first, and may be another firm's.
    labels = min(records, key=lambda record: record.preference).exchange.to_text(True).lower().split(".")
    # The longest ending wins: outlook.com and mail.protection.outlook.com are two providers.
    endings = (".".join(labels[start:]) for start in range(len(labels)))
    known = _by_domain()
    return next((known[ending] for ending in endings if ending in known), "")


def _domain_of(address: str) -> str:
    return address.rpartition("@")[2].lower()


def _by_domain() -> dict[str, str]:
    return {domain: name for name, preset in providers().items() for domain in preset["domains"].split()}
