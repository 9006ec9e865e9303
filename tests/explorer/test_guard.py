"""Who is let in, and what a read-only explorer refuses."""

import signal
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from lineagraph.explorer.forms import WRITING_JOBS
from tests.support.commands import Cli
from tests.support.embryos import write_tracks
from tests.support.exploring import explorer_process
from tests.support.mirror import serving

PATHS = ["/", "/cell/E", "/api/search?q=E", "/query?text=RETURN+1&panel=answer", "/editor/index.js", "/nowhere"]


@pytest.fixture(scope="module")
def cli(new_folder, tmp_path_factory):
    cli = Cli(new_folder())
    assert (
        cli(
            "load", "embryos", write_tracks(tmp_path_factory.mktemp("files") / "one.csv"), "--minutes-per-frame", 1
        ).exit_code
        == 0
    )
    return cli


@pytest.fixture(scope="module")
def running(cli):
    with explorer_process(cli.location) as running:
        yield running


@pytest.fixture
def origin(running):
    return running[1].partition("/?")[0]


@pytest.fixture
def stranger():
    with requests.Session() as session:
        session.trust_env = False
        yield session


@pytest.fixture
def owner(stranger, running):
    assert stranger.get(running[1]).status_code == 200
    return stranger


def test_it_listens_on_loopback_alone(running):
    listening = [each.laddr for each in psutil.Process(running[0].pid).net_connections() if each.status == "LISTEN"]
    assert urlsplit(running[1]).port in {port for _, port in listening}
    assert {ip.removeprefix("::ffff:") for ip, _ in listening} == {"127.0.0.1"}


@pytest.mark.parametrize("token", [None, "", "wrong", "é"])
def test_nothing_is_given_without_the_token(stranger, origin, token):
    for path in PATHS:
        answer = stranger.get(origin + path, params={"token": token})
        assert (answer.status_code, "token" in answer.text, len(answer.cookies)) == (403, True, 0)


@pytest.mark.parametrize(
    "header",
    [
        {"Host": "lab.example"},
        {"Host": "127.0.0.1.lab.example"},
        {"Origin": "http://lab.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_host_or_origin_is_refused_even_with_the_cookie(owner, origin, header):
    cookie = {"Cookie": "; ".join(f"{name}={value}" for name, value in owner.cookies.items())}
    for path in PATHS[:-1]:
        assert owner.get(origin + path, headers=cookie | {"Origin": origin}).status_code == 200
        assert owner.get(origin + path, headers=cookie | header).status_code == 403


def test_a_page_on_another_port_cannot_use_the_browsers_cookie(browser, running, origin):
    page = browser.new_page()
    with serving({"other.html": f"<html><a href='{origin}/cell/E'>go</a></html>".encode()}) as other:
        page.goto(running[1])
        page.goto(f"{other.url}/other.html")
        with page.expect_response(f"{origin}/cell/E") as coming:
            page.click("a")
    assert coming.value.status == 403 and page.goto(f"{origin}/cell/E").status == 200


def test_the_address_that_a_file_leads_to_can_be_reloaded(browser, running, origin, tmp_path):
    browser.clear_cookies()
    (tmp_path / "open.html").write_text(f'<meta http-equiv="refresh" content="0; url={running[1]}">')
    page = browser.new_page()
    page.goto((tmp_path / "open.html").as_uri())
    page.wait_for_selector("body.ready")
    assert page.url == f"{origin}/" and page.reload().status == 200


def test_no_write_gets_in(owner, origin, cli):
    before = cli.rows("history")
    for job in (*WRITING_JOBS, "cypher", "refresh", "stop_refresh"):
        answer = owner.post(f"{origin}/do/{job}", json={"text": "CREATE (:Scribble)", "cell": "E"})
        assert answer.status_code == 403 and "--write" in answer.text
    for cypher in ("CREATE (:Scribble)", "MATCH (n) DETACH DELETE n", "MATCH (e:Embryo) SET e.id = 'x' RETURN e"):
        for more in ({}, {"format": "csv"}, {"write": "true"}):
            answer = owner.get(f"{origin}/query", params={"text": cypher, "panel": "answer"} | more)
            assert answer.status_code == 400 and "--write" in answer.text
    assert cli.rows("history") == before
    assert cli.rows("query", "MATCH (n) WHERE n:Scribble OR n:Embryo RETURN n.id AS id") == [{"id": "one"}]


def test_it_needs_a_graph_and_a_free_port_and_stops_on_ctrl_c(running, new_folder, tmp_path):
    for arguments, message in (([], "There is no graph"), (["--port", urlsplit(running[1]).port], "--port")):
        with Cli(tmp_path / "none").start("explore", "--no-browser", *arguments) as refused:
            assert message in refused.stderr.read() and refused.wait() == 1
    with explorer_process(folder := new_folder()) as (process, _):
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0 and process.stderr.read().endswith("Stopped.\n")
    assert Cli(folder)("info").exit_code == 0 and not (tmp_path / "none").exists()
