"""Every request passes here first, Gradio's too."""

import hmac
import re
import socket
from collections.abc import Mapping
from ipaddress import ip_address

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 30 * 10**6

# Gradio only serves the page's own files. Its routes that take an upload, a path, a URL or an event are left out.
_ROUTES = {
    "POST": re.compile(r"/api/(generate|thumbnail)"),
    "GET": re.compile(
        r"/(|api/health|docs|openapi\.json|config|theme\.css|manifest\.json|favicon\.ico)"
        r"|/(assets|static|docs/static)(/[\w-][\w.-]{0,99}){1,4}",
        re.ASCII,
    ),
}
_REDIRECTING_HEADERS = (b"x-forwarded-host", b"x-gradio-server")  # Gradio would take the page's address from these.
_REPLY_HEADERS = {
    # Gradio needs inline and evaluated scripts, so this only keeps the page to its own origin.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; "
    "object-src 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_TOO_LARGE = f"the body is over the limit of {MAX_BODY_BYTES // 10**6} MB"
_COOKIE = "textfield3d"
_CHALLENGE = {"WWW-Authenticate": "Bearer"}
_SIGN_IN = """<!doctype html><html lang="en"><title>TextField3D Studio</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<form action="/" style="font: 16px system-ui; display: grid; gap: 12px; max-width: 280px; margin: 25vh auto">
<b>TextField3D Studio</b><label for="token">Enter this server's token.</label>
<input id="token" name="token" type="password" required autofocus style="font: inherit; padding: 8px">
<button style="font: inherit; padding: 8px">Open</button></form></html>"""


def refusal(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    return JSONResponse({"detail": " ".join(cause.split())[:400]}, status, headers)


class Guard:
    """`host` is the name or address that the server listens on."""

    def __init__(self, app: ASGIApp, host: str, token: str | None) -> None:
        self.app = app
        self.token = token
        machine = socket.gethostname()
        self.names = {name.lower() for name in ("localhost", host, *([machine, f"{machine}.local"] if token else []))}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY_BYTES:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_REPLY_HEADERS)
            await send(message)

        request = Request(scope)
        answer = self._refuse_stranger(request) or self._ask_for_token(request) or _refuse_route(request) or self.app
        headers = [header for header in scope["headers"] if header[0] not in _REDIRECTING_HEADERS]
        # No route of ours reads a query, and Gradio would look on disk for the "deep link" that one names.
        await answer({**scope, "query_string": b"", "headers": headers}, counted, marked)

    def _refuse_stranger(self, request: Request) -> Response | None:
        headers = request.headers
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            return refusal(403, "the Host header is not a name of this server")
        own_origin = "origin" not in headers or headers["origin"] in (f"http://{host}", f"https://{host}")
        own_site = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        followed_link = _is_for_page(request) and headers.get("sec-fetch-dest") == "document"
        if not (own_origin and (own_site or followed_link)):
            return refusal(403, "requests from other sites' pages are refused")
        return None

    def _is_ours(self, host: str) -> bool:
        """Another site can point its name here, but not an address. Any port will do, as a tunnel changes it."""
        if not (match := re.fullmatch(r"(?:\[([0-9a-f]*:[0-9a-f:]+)\]|([^:]+))(?::[0-9]{1,5})?", host)):
            return False
        name = match[1] or match[2]
        try:
            return ip_address(name).is_loopback or bool(self.token)
        except ValueError:
            return name in self.names

    def _ask_for_token(self, request: Request) -> Response | None:
        if not self.token:
            return None
        cookie = hmac.new(self.token.encode(), b"cookie", "sha256").hexdigest()
        if _is_for_page(request) and _same(request.query_params.get("token", ""), self.token):
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(
                _COOKIE, cookie, httponly=True, samesite="lax", secure=request.scope["scheme"] == "https"
            )
            return welcome
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if (scheme.lower() == "bearer" and _same(given, self.token)) or _same(request.cookies.get(_COOKIE, ""), cookie):
            return None
        if _is_for_page(request):
            return HTMLResponse(_SIGN_IN, 401, _CHALLENGE)
        return refusal(401, "send this server's token in the header 'Authorization: Bearer TOKEN'", _CHALLENGE)


def _refuse_route(request: Request) -> Response | None:
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        return refusal(413, _TOO_LARGE)
    method = next((method for method, paths in _ROUTES.items() if paths.fullmatch(request.scope["path"])), None)
    if method is None:
        return refusal(404, "there is no such route; /docs lists them")
    return None if request.method == method else refusal(405, f"use {method}", {"Allow": method})


def _is_for_page(request: Request) -> bool:
    return request.method == "GET" and request.scope["path"] == "/"


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())
