"""The form that trades the secret for a cookie, since a browser cannot send a bearer token."""

import hashlib
import hmac
import re
from datetime import timedelta
from http import HTTPStatus
from pathlib import Path
from urllib.parse import parse_qsl, quote

from itsdangerous import TimestampSigner
from markupsafe import Markup
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from memory.server.secret import SECRET_VARIABLE

SIGN_IN_PATH = "/sign-in"

_COOKIE = "memloupe_session"
_LASTS_SECONDS = int(timedelta(days=7).total_seconds())
_LARGEST_FORM = 16_384
_OWN_PAGE = re.compile(r"/(?![/\\])[!-~]*")  # A browser reads "//host" and "/\host" as another site.
_PAGE = Path(__file__).with_name("sign_in.html")


class SignIn:
    """The cookie is signed with the secret, so replicas share it, and a new secret signs everyone out."""

    def __init__(self, secret: str) -> None:
        self._secret = secret
        self._signer = TimestampSigner(secret, salt=_COOKIE, digest_method=hashlib.sha256)

    def remembers(self, connection: HTTPConnection) -> bool:
        return self._signer.validate(connection.cookies.get(_COOKIE, ""), max_age=_LASTS_SECONDS)

    def form_for(self, connection: HTTPConnection) -> Response:
        query = connection.scope["query_string"].decode("latin-1")
        return _form(quote(connection.scope["path"]) + (f"?{query}" if query else ""))

    async def submitted(self, request: Request) -> Response:
        if request.method != "POST":
            return _form("/")
        body = b""
        async for piece in request.stream():
            if len(body := body + piece) > _LARGEST_FORM:
                break
        fields = dict(parse_qsl(body[:_LARGEST_FORM].decode(errors="replace")))
        onward = fields["next"] if _OWN_PAGE.fullmatch(fields.get("next", "")) else "/"
        if not hmac.compare_digest(fields.get("secret", "").strip().encode(), self._secret.encode()):
            return _form(onward, "That is not the secret. An API key does not open the dashboard.")
        response = RedirectResponse(onward, HTTPStatus.SEE_OTHER)
        # The browser's Origin tells of TLS even where a proxy has ended it.
        secure = request.headers.get("origin", request.scope["scheme"]).startswith("https")
        cookie = self._signer.sign("operator").decode()
        response.set_cookie(_COOKIE, cookie, _LASTS_SECONDS, httponly=True, samesite="lax", secure=secure)
        return response


def _form(onward: str, problem: str = "") -> Response:
    values = {"action": SIGN_IN_PATH, "onward": onward, "problem": problem, "variable": SECRET_VARIABLE}
    page = Markup(_PAGE.read_text(encoding="utf-8")) % values
    headers = {"WWW-Authenticate": "Bearer", "Cache-Control": "no-store"}
    return HTMLResponse(page, HTTPStatus.UNAUTHORIZED, headers)
