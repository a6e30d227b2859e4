"""Every name here resolves to this test's own server, so even a broken guard could reach nothing else."""

import datetime as dt
import gzip
import ssl
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from evals.loopback_web import LoopbackWeb, Response
from tools.web.download import Downloader, checked_addresses, is_public
from tools.web.failures import WebFailure
from tools.web.settings import WebSettings


@pytest.fixture
def looked_up():
    return []


@pytest.fixture
def get(looked_up):
    downloader = Downloader(lambda host: looked_up.append(host) or ["127.0.0.1"])
    return lambda url, **limits: downloader.get(url, WebSettings(**{"allowed_hosts": ["news.test"]} | limits))


def at(web, host, path):
    return f"http://{host}:{web.servers[0].server_port}{path}"


def cause(get, url, **limits):
    with pytest.raises(WebFailure) as failure:
        get(url, **limits)
    return failure.value.cause


@pytest.mark.parametrize(
    "address",
    """127.0.0.1 10.0.0.7 172.16.0.7 192.168.0.7 169.254.0.7 100.64.0.7 0.0.0.0 224.0.0.7 :: ::1 fe80::7
    fd00::7 fec0::7 ::ffff:127.0.0.1 64:ff9b::a00:7 2002:a00:7:: ::10.0.0.7""".split(),  # noqa: SIM905
)
def test_these_addresses_are_not_public(address):
    assert not is_public(address)


def test_a_name_passes_only_if_all_its_addresses_are_public():
    url, public = httpx.URL("https://news.test/"), ["93.184.215.14", "2606:2800:21f::1"]

    assert checked_addresses(url, [], lambda host: public) == public
    with pytest.raises(WebFailure, match="private"):
        checked_addresses(url, [], lambda host: [*public, "127.0.0.1"])


def test_a_name_with_a_private_address_is_never_contacted(web, get):
    web.add("/", Response(b"secret"))

    assert cause(get, at(web, "inside.test", "/")) == "private"
    assert cause(get, f"{web.url}/") == "private"
    assert web.fetched == []


def test_a_redirect_to_a_private_address_is_not_followed(web, get):
    web.add("/secret", Response(b"secret"))
    web.add("/moved", Response(status=302, headers={"Location": at(web, "inside.test", "/secret")}))

    assert cause(get, at(web, "news.test", "/moved")) == "private"
    assert web.fetched == [at(web, "news.test", "/moved")]


def test_the_checked_address_is_the_one_contacted(web, get, looked_up):
    web.add("/new", Response(b"text"))
    web.add("/old", Response(status=301, headers={"Location": "/new#top"}))

    page = get(at(web, "news.test", "/old"))

    assert (page.url, page.data) == (at(web, "news.test", "/new"), b"text")
    assert looked_up == ["news.test", "news.test"]
    assert web.fetched[-1] == page.url


def test_allowing_one_port_allows_no_other(web, get):
    assert cause(get, at(web, "news.test", "/"), allowed_hosts=["http://news.test:1/"]) == "private"


def test_only_web_addresses_are_fetched(web, get, tmp_path):
    page = at(web, "news.test", "/")

    for url in (
        tmp_path.as_uri(),
        page.replace("http", "ftp"),
        page.replace("//", "//me:pw@"),
        "http://",
        "?",
    ):
        assert cause(get, url) == "address"
    assert web.fetched == []


@pytest.mark.parametrize(
    ("page", "limits", "expected"),
    [
        (Response(b"x" * 20_000), {"megabytes": 0.01}, "large"),
        (
            Response(gzip.compress(b"x" * 10**6), headers={"Content-Encoding": "gzip"}),
            {"megabytes": 0.01},
            "large",
        ),
        (Response(b"x", delay=60), {"seconds": 0.2}, "slow"),
        (Response(b"x" * 10_000, drip=0.05), {"seconds": 0.2}, "slow"),
        (Response(status=302, headers={"Location": "/page"}), {}, "redirects"),
    ],
)
def test_a_download_stops_at_its_limits(web, get, page, limits, expected):
    web.add("/page", page)

    assert cause(get, at(web, "news.test", "/page"), **limits) == expected


def test_a_host_gets_few_requests_at_a_time(web, get):
    web.add("/", Response(b"x", delay=0.1))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: get(at(web, "news.test", "/"), requests_per_host=2), range(8)))

    assert len(web.fetched) == 8
    assert web.most_at_once <= 2


def test_a_certificate_is_checked_against_the_name_and_not_the_pinned_address(get, tmp_path, monkeypatch):
    pem = self_signed("news.test", tmp_path / "news.pem")
    serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    serving.load_cert_chain(pem)
    monkeypatch.setattr("tools.web.download.certificates", lambda: ssl.create_default_context(cafile=pem))
    site = LoopbackWeb()
    site.servers[0].socket = serving.wrap_socket(site.servers[0].socket, server_side=True)
    site.add("/", Response(b"text"))

    with site:
        assert get(at(site, "news.test", "/").replace("http", "https")).data == b"text"
        other = at(site, "other.test", "/").replace("http", "https")
        assert cause(get, other, allowed_hosts=["other.test"]) == "unreachable"


def self_signed(host, path):
    key, now = ec.generate_private_key(ec.SECP256R1()), dt.datetime.now(dt.UTC)
    name, day = x509.Name.from_rfc4514_string(f"CN={host}"), dt.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), False)
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(secret + certificate.sign(key, hashes.SHA256()).public_bytes(pem))
    return path
