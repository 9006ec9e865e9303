"""Who may ask: only a browser that has the token, at this machine's own address, from the explorer's own pages."""

import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Any port, since an SSH tunnel may have another. A page that points a name of its own at 127.0.0.1 fails this.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?")
_HEADERS = {
    # The editor writes a style sheet of its own into the page.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """The token comes once in an address, and from then on in a cookie."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token, self._cookie = app, token, f"lineagraph-{port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        is_in_address = self._is_token(request.query_params.get("token"))
        refusal = self._refusal(request, is_in_address)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if is_in_address and not refusal:
                    headers.append("Set-Cookie", f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict")
            await send(message)

        await (PlainTextResponse(refusal, 403) if refusal else self._app)(scope, receive, with_headers)

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), self._token.encode())

    def _refusal(self, request: HTTPConnection, is_in_address: bool) -> str | None:
        host = request.headers.get("host", "")
        if not _OWN_HOST.fullmatch(host):
            return "The explorer answers only as 127.0.0.1 or localhost."
        # A browser sends the cookie also for a page on another port, and leaves out Origin where it only reads.
        is_led_here = not is_in_address and request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if is_led_here or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return "The explorer takes no request from another site. Paste the address into the address bar."
        if not (is_in_address or self._is_token(request.cookies.get(self._cookie))):
            return "This needs the explorer's token. Open the address that `lineagraph explore` printed."
        return None
