"""Tells browsers to load nothing from elsewhere, and to run no script that is written in a page."""

from collections.abc import Callable
from typing import Any

# The report's viewer colours its charts through style attributes.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)


def safe_headers(respond: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def with_headers(request: Any) -> Any:
        response = respond(request)
        response["Content-Security-Policy"] = _POLICY
        response["X-Content-Type-Options"] = "nosniff"
        response["Cache-Control"] = "no-cache"
        response["Content-Length"] = len(response.content)
        return response

    return with_headers
