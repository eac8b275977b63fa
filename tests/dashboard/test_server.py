import socket
from dataclasses import replace

import pytest

from sdviz.cli import main
from sdviz.dashboard.factory import create_app
from sdviz.dashboard.service.workspace import EXAMPLE, NotReady
from sdviz.dashboard.web.access import Gate
from sdviz.search.settings import Settings
from sdviz.study import Study
from sdviz.study.file import File
from sdviz.tables.limits import MAX_BYTES

SENT = {"Origin": "http://localhost", "X-File-Name": "ward.csv"}
CSV = b"x,y\n1,a\n2,b\n"


@pytest.fixture(scope="module")
def served():
    app, workspace = create_app(Gate("127.0.0.1"), 10**8)
    yield app.server, workspace
    workspace.close()


@pytest.mark.parametrize(
    ("host", "status"),
    [("127.0.0.1:8050", 200), ("localhost", 200), ("[::1]:80", 200), ("example.org:8050", 400)],
)
def test_a_foreign_host_name_is_refused(served, host, status):
    assert served[0].test_client().get("/", headers={"Host": host}).status_code == status


def test_the_page_may_load_nothing_from_outside(served):
    headers = served[0].test_client().get("/").headers
    assert headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert "HttpOnly" in headers["Set-Cookie"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        (SENT, 200),
        (SENT | {"Origin": "http://example.org"}, 403),
        (SENT | {"Origin": "http://localhost:9000"}, 403),
        (SENT | {"Origin": "null"}, 403),
        ({"X-File-Name": "ward.csv"}, 403),
    ],
)
def test_only_the_page_itself_may_upload(served, headers, status):
    assert served[0].test_client().post("/upload", data=CSV, headers=headers).status_code == status


@pytest.mark.parametrize(("size", "remedy"), [(MAX_BYTES + 1, "too large"), (10**9, "--memory")])
def test_an_upload_past_a_limit_is_refused_unread(served, size, remedy):
    stated = {"CONTENT_LENGTH": str(size)}
    answer = served[0].test_client().post("/upload", headers=SENT, environ_overrides=stated)
    assert answer.status_code == 413
    assert remedy in answer.json["problem"]


def test_an_upload_is_its_senders_alone_and_leaves_no_file(served, tmp_path, monkeypatch):
    server, workspace = served
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    client = server.test_client()
    client.set_cookie("sdviz-visitor", "first")
    study = Study(File(**client.post("/upload", data=CSV, headers=SENT).json["file"]))
    with server.test_request_context(headers={"Cookie": "sdviz-visitor=first"}):
        assert workspace.readings.want("tab", workspace.reading_tasks(study), 60).state == "done"
        assert workspace.opened(study).table.frame.x.tolist() == [1, 2]
    for cookie in ("sdviz-visitor=second", "sdviz-visitor=", ""):
        with server.test_request_context(headers={"Cookie": cookie}), pytest.raises(NotReady):
            workspace.opened(study)
    assert list(tmp_path.iterdir()) == []


def test_beyond_loopback_everything_needs_the_key():
    gate = Gate("0.0.0.0")
    app, workspace = create_app(gate, 10**8)
    client = app.server.test_client()
    paths = ("/", "/assets/base.css", "/_dash-layout", "/?key=guess", "/?key=é")
    assert {client.get(path).status_code for path in paths} == {403}
    assert client.post("/upload", data=CSV, headers=SENT).status_code == 403
    assert client.get(f"/?key={gate.key}&table=abc").location == "/?table=abc"
    assert {client.get(path).status_code for path in paths[:3]} == {200}
    workspace.close()


@pytest.mark.parametrize("method", ["guided", "sd", "beam", "sdmap"])
def test_a_slider_starts_no_guided_search_and_no_hull(served, method):
    server, workspace = served
    moves = Settings(method=method, g=1), Settings(method=method, measure="qc", g=30, c=0.5)
    with server.test_request_context():
        before, after = (
            workspace.view(replace(workspace.linked[EXAMPLE], settings=s)) for s in moves
        )
    assert (before.search_tasks().keys() == after.search_tasks().keys()) == (method == "guided")
    assert before.hull_tasks(False).keys() == after.hull_tasks(False).keys()


def test_a_port_in_use_gets_a_message(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1]), "--no-browser"]) == 2
    assert "Choose another --port" in capsys.readouterr().err
