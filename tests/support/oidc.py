"""A real OpenID Connect provider on loopback."""

import operator
from contextlib import contextmanager

import pytest
from authlib.oauth2 import OAuth2Request
from oidc_provider_mock import _app, run_server_in_thread


@contextmanager
def oidc_provider(people):
    """Yields its issuer."""
    with pytest.MonkeyPatch.context() as patch:
        _fit_to_authlib(patch)
        with run_server_in_thread(user_claims=people) as server:
            yield f"http://localhost:{server.server_port}"


def _fit_to_authlib(patch):
    """The provider's last release for Python 3.11 was written for names that Authlib has since changed."""
    for name in {"redirect_uri", "scope", "data"} - set(dir(OAuth2Request)):
        patch.setattr(OAuth2Request, name, property(operator.attrgetter(f"payload.{name}")), raising=False)
    renamed = {
        "resolve_client_private_key": lambda code, client: code.get_jwt_config(None)["key"],
        "get_client_claims": lambda code, client: {"iss": code.get_jwt_config(None)["iss"]},
    }
    for name, method in renamed.items():
        patch.setattr(_app.OpenIDCode, name, method, raising=False)
