import socket
from dataclasses import replace

import pytest

from sdviz.cli import main
from sdviz.core.question import Question
from sdviz.dashboard.factory import create_app
from sdviz.dashboard.workspace import EXAMPLE
from sdviz.search.settings import Settings
from sdviz.study import Study


@pytest.fixture(scope="module")
def served():
    app, workspace = create_app()
    yield app.server.test_client(), workspace
    workspace.close()


def test_a_foreign_host_name_is_refused(served):
    client, _ = served
    assert client.get("/", headers={"Host": "127.0.0.1:8050"}).status_code == 200
    assert client.get("/", headers={"Host": "example.org"}).status_code == 400


def test_the_page_may_load_nothing_from_outside(served):
    assert served[0].get("/").headers["Content-Security-Policy"].startswith("default-src 'self';")


@pytest.mark.parametrize("method", ["guided", "sd", "beam", "sdmap"])
def test_a_slider_starts_no_guided_search_and_no_hull(served, method):
    _, workspace = served
    before = Study(EXAMPLE, Question("diagnosis", "CHD"), Settings(method=method, g=1))
    after = replace(before, settings=Settings(method=method, measure="qc", g=30, c=0.5))
    same = workspace.search_tasks(before).keys() == workspace.search_tasks(after).keys()
    assert same == (method == "guided")
    assert workspace.hull_tasks(before, False).keys() == workspace.hull_tasks(after, False).keys()


def test_a_port_in_use_gets_a_message(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1]), "--no-browser"]) == 2
    assert "Choose another --port" in capsys.readouterr().err
