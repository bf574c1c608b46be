import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from clfbench import shipped
from clfbench.config.source import Source
from clfbench.data import locate
from clfbench.data.cards import load_card
from clfbench.data.load import load_dataset
from clfbench.errors import DatasetUnavailableError

CONTENT = (shipped.DATASETS / "heart.csv").read_bytes()
REMOTE = Source(name="remote")


@pytest.fixture
def site(monkeypatch):
    """A server on loopback, and as the only card one that points at it."""
    state = SimpleNamespace(status=200, content=CONTENT, requests=0, awake=threading.Event())
    state.awake.set()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests += 1
            if not state.awake.wait(0.5):
                return
            self.send_response(state.status)
            self.send_header("Content-Length", str(len(state.content)))
            self.end_headers()
            self.wfile.write(state.content)

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    state.url = f"http://127.0.0.1:{server.server_port}/the%20file.data"
    card = yaml.safe_load((shipped.DATASETS / "heart.yaml").read_text())
    file = {"name": "ours.data", "url": state.url, "sha256": hashlib.sha256(CONTENT).hexdigest()}
    Path("cards").mkdir()
    Path("cards/remote.yaml").write_text(yaml.safe_dump({**card, "ships": None, "files": [file]}))
    monkeypatch.setattr(shipped, "DATASETS", Path("cards"))
    monkeypatch.delenv("CLFBENCH_OFFLINE")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield state
    server.shutdown()
    server.server_close()
    load_card.cache_clear()


def unavailable(source=REMOTE):
    with pytest.raises(DatasetUnavailableError) as raised:
        load_dataset(source)
    return str(raised.value)


def test_a_download_is_silent_and_made_once(site, capsys):
    assert len(load_dataset(REMOTE).labels) == len(load_dataset(REMOTE).labels) == 303
    assert site.requests == 1
    assert tuple(capsys.readouterr()) == ("", "")


def test_a_damaged_cache_is_downloaded_again(site):
    load_dataset(REMOTE)
    Path("cache/ours.data").write_bytes(CONTENT[:100])
    assert len(load_dataset(REMOTE).labels) == 303


@pytest.mark.parametrize("fault", ["HTTP 503", "wrong checksum", "Timeout", "CLFBENCH_OFFLINE"])
def test_a_failure_names_the_file_its_url_and_where_to_put_it(site, monkeypatch, fault):
    site.status = 503 if fault == "HTTP 503" else 200
    site.content = b"<html>Please log in</html>"
    if fault == "Timeout":
        monkeypatch.setattr(locate, "TIMEOUT_SECONDS", 0.05)
        site.awake.clear()
    if fault == "CLFBENCH_OFFLINE":
        monkeypatch.setenv(fault, "1")
    message = unavailable()
    assert all(
        part in message for part in (fault, "ours.data", site.url, str(Path.cwd() / "cache"))
    )
    assert not list(Path().glob("cache/*"))
    assert site.requests == (fault != "CLFBENCH_OFFLINE")


@pytest.mark.parametrize("name", ["ours.data", "deep/down/the file.data"])
def test_the_data_folder_comes_first_under_either_name(site, monkeypatch, name):
    path = Path("mine", name)
    path.parent.mkdir(parents=True)
    monkeypatch.setenv("CLFBENCH_DATA", "mine")
    path.write_bytes(CONTENT.replace(b"\n", b"\r\n"))
    assert str(path) in load_dataset(REMOTE).read_as
    path.write_bytes(CONTENT.replace(b"233", b"234"))
    assert "is not the data that the card describes" in unavailable()
    assert site.requests == 0


def test_fetch_fills_the_cache_and_datasets_says_so(site, cli):
    assert "download" in cli("datasets").out
    fetched = cli("datasets", "fetch")
    assert (fetched.code, Path("cache/ours.data").read_bytes()) == (0, CONTENT)
    assert "downloading ours.data" in fetched.err
    assert '"where": "cache"' in cli("datasets", "--format", "json").out


def test_the_names_corpus_says_where_it_comes_from():
    message = unavailable(Source(name="names"))
    assert all(part in message for part in ("never downloaded", "HanLP", "CLFBENCH_DATA"))
