"""Who may use the service. The foreign names here are only ever header values, sent to a service on loopback."""

import pytest

from c4jobs.service.origins import OriginPolicy
from c4jobs.service.problems import ForbiddenError
from serving import serving

FOREIGN = "https://other.example"
AN_IMAGE = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}
A_LINK = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}


def status(service, headers, path="/api/health"):
    return service.get(path, headers=headers).status_code


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "http://localhost:3000"},
        {"Origin": "https://app.localhost"},
        {"Origin": "http://127.0.0.2:5173"},
        {"Origin": "http://[::1]:8080"},
        {"Host": "LOCALHOST:9000"},
        {"Host": "[::1]:9000"},
        {"Sec-Fetch-Site": "none"},
        {"Sec-Fetch-Site": "same-origin"},
        {**AN_IMAGE, "Referer": "http://localhost:3000/game"},
        {"Referer": FOREIGN},
    ],
)
def test_programs_and_pages_on_loopback_are_welcome(service, headers):
    assert status(service, headers) == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": FOREIGN},
        {"Origin": "null"},
        {"Origin": "http://localhost.other.example"},
        {"Origin": "http://127.0.0.1.other.example"},
        {"Origin": "http://[::1"},
        {"Host": "other.example:8000"},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Host": "localhost:port"},
        AN_IMAGE,
        {**AN_IMAGE, "Referer": f"{FOREIGN}/localhost"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_other_sites_are_refused_on_every_route(service, headers):
    responses = [service.get(path, headers=headers) for path in ("/", "/api/lookup", "/solve", "/page/icon.svg")]
    responses += [service.post("/api/batch", json={"positions": []}, headers=headers)]
    responses += [service.options("/api/batch", headers={**headers, "Access-Control-Request-Method": "POST"})]
    for response in responses:
        assert (response.status_code, response.json()["kind"]) == (403, "forbidden")
        assert "--allow-origin" in response.json()["detail"]
        assert "access-control-allow-origin" not in response.headers


def test_a_link_on_another_site_opens_the_page_and_nothing_else(service):
    assert (status(service, A_LINK, "/?pos=4453"), status(service, A_LINK, "/api/analysis")) == (200, 403)


def test_an_allowed_origin_may_call_the_service_or_be_its_proxy():
    with serving("--allow-origin", "HTTPS://Game.example:443/", "--allow-origin", "http://b.example:81") as service:
        preflight = {"Origin": "https://game.example", "Access-Control-Request-Method": "POST"}
        assert service.options("/api/batch", headers=preflight).headers["access-control-allow-origin"] == "*"
        welcome = [{"Origin": "https://game.example"}, {"Origin": "http://b.example:81"}, {"Host": "game.example"}]
        refused = [{"Origin": "http://game.example"}, {"Origin": "http://b.example"}, {"Host": "other.example"}]
        assert [status(service, headers) for headers in welcome + refused] == [200] * 3 + [403] * 3


def test_a_star_allows_everyone_and_null_allows_pages_in_files():
    OriginPolicy(["*"], "127.0.0.1").check("/", {b"host": b"other.example", b"origin": FOREIGN.encode()})
    files = OriginPolicy(["null"], "127.0.0.1")
    files.check("/", {b"origin": b"null"})
    with pytest.raises(ForbiddenError):
        files.check("/", {b"origin": FOREIGN.encode()})


def test_beyond_loopback_the_service_has_any_name_and_still_refuses_other_sites():
    policy = OriginPolicy([], listening_on="0.0.0.0")
    policy.check("/api/batch", {b"host": b"game.example:8000", b"origin": b"http://game.example:8000"})
    with pytest.raises(ForbiddenError):
        policy.check("/api/batch", {b"host": b"game.example:8000", b"origin": FOREIGN.encode()})


@pytest.mark.parametrize("origin", ["game.example", "https://*.example", "https://game.example/play"])
def test_what_is_no_origin_gets_one_line(c4book, origin):
    result = c4book("serve", "--port", 0, "--allow-origin", origin, timeout=60)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert f'"{origin}" is not an origin' in result.stderr
