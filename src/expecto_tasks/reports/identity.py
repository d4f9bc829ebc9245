"""Which of a run's settings decide its results. The runner and the report keep runs apart by the same rule."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

_DELIVERY = {
    "adaptive_connections",
    "attempt_timeout",
    "batch",
    "cache",
    "cache_prompt",
    "client_timeout",
    "max_connections",
    "max_retries",
    "stream_idle_timeout",
    "timeout",
}


def result_settings(generate: Mapping[str, Any]) -> dict[str, Any]:
    """Inspect's generation settings or model arguments, without those that only say how requests are delivered."""
    return {key: value for key, value in sorted(generate.items()) if key not in _DELIVERY and value is not None}


def host_of(base_url: str | None) -> str | None:
    """None for the provider's own. Without the port, which changes when a local server restarts, or any password."""
    try:
        host = urlsplit(base_url or "").hostname
    except ValueError:
        return "an invalid address"
    return None if host == "api.openai.com" else host
