"""Downloads, from a server of the test's own on loopback."""

import hashlib
import io
import os
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import serbench

PLUGIN = """
    class Open(serbench.Corpus):
        about = serbench.About(licence="CC0", download=serbench.Download("{url}", "md5:{md5}", 1000))

    @serbench.hookimpl
    def serbench_corpora():
        return {{"open": Open}}
"""


def zipped(*names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in names:
            archive.writestr(name, "sound")
    return buffer.getvalue()


def tarred(*names, link=None):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name in names:
            member = tarfile.TarInfo(name)
            if link and name == names[0]:
                member.type, member.linkname = tarfile.SYMTYPE, link
            archive.addfile(member)
    return buffer.getvalue()


@pytest.fixture
def serve(study, monkeypatch):
    """Offers an archive as the corpus `open`. The server sends `body`, if that is given, under the archive's length."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    reply = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(reply["status"])
            self.send_header("Content-Length", str(reply["length"]))
            self.end_headers()
            self.wfile.write(reply["body"])

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

        def serve(archive, body=None, status=200):
            reply.update(length=len(archive), body=body or archive, status=status)
            url = f"http://127.0.0.1:{server.server_port}/archive?download=1"
            study.plugin(PLUGIN.format(url=url, md5=hashlib.md5(archive).hexdigest()))
            return url

        yield serve
        server.shutdown()


@pytest.mark.parametrize("archive", [zipped("wav/a.wav"), tarred("open/wav/a.wav")], ids=["zip", "tar"])
def test_an_archive_is_checked_and_unpacked_with_its_licence_shown(study, serve, archive):
    serve(archive)
    done = study.cli("fetch", "open", "--plugin", "mine.py")
    assert (done.returncode, "Licence: CC0" in done.stdout) == (0, True)
    assert (study.data / "open" / "wav" / "a.wav").is_file()
    assert sorted(path.name for path in study.data.iterdir()) == ["emodb", "open"]
    serve(archive, status=500)
    assert "already" in study.cli("fetch", "open", "--plugin", "mine.py").stdout


SOUND = zipped("a.wav")


@pytest.mark.parametrize(
    ("archive", "reply", "message"),
    [
        (SOUND, {"body": SOUND[:40]}, "Nothing was kept"),
        (SOUND, {"body": SOUND[::-1]}, "wrong checksum"),
        (SOUND, {"status": 404}, "404"),
        (b"no archive", {}, "cannot be unpacked"),
        (zipped("a.wav", "../../../escaped.wav"), {}, "outside its folder"),
        (tarred("a.wav", "../../../escaped.wav"), {}, "outside its folder"),
        (tarred("door", "door/escaped.wav", link="../../.."), {}, "cannot be unpacked"),
    ],
    ids=["cut", "corrupt", "gone", "foreign", "zip-escape", "tar-escape", "tar-link"],
)
def test_a_bad_download_leaves_no_corpus(study, serve, archive, reply, message):
    serve(archive, **reply)
    with pytest.raises(serbench.RunError, match=message):
        serbench.fetch("open", plugins=["mine.py"])
    assert [path.name for path in study.data.glob("[!.]*")] == ["emodb"]
    assert (study.data / ".open.download").exists() == (not reply)
    assert not list(study.folder.rglob("escaped.wav"))


def test_a_finished_download_outlives_a_failure_and_a_link_leads_to_its_folder(study, serve, monkeypatch):
    serve(archive := tarred("open/a.wav"))
    (study.folder / "disk").mkdir()
    (study.data / "open").symlink_to(study.folder / "disk")
    with monkeypatch.context() as patch, pytest.raises(serbench.RunError, match="download is kept"):
        patch.setattr("shutil.copyfileobj", lambda *_: os.stat("absent"))  # noqa: PTH116
        serbench.fetch("open", plugins=["mine.py"])
    serve(archive, status=500)
    monkeypatch.delattr(tarfile.TarFile, "extract")  # whose filters the first releases of Python 3.11 lack
    serbench.fetch("open", plugins=["mine.py"])
    assert [path.name for path in (study.data / "open").iterdir()] == ["a.wav"]
    assert not list(study.folder.glob(".disk*"))


@pytest.mark.parametrize("name", ["emodb", "ravdess"])
def test_a_mirror_must_match_the_built_in_checksum(serve, name):
    with pytest.raises(serbench.RunError, match="wrong checksum"):
        serbench.fetch(name, data="elsewhere", url=serve(SOUND))


def test_other_corpora_get_instructions_and_a_folder_in_the_way_is_left_alone(study):
    with pytest.raises(serbench.InputError, match="Register at"):
        serbench.fetch("savee")
    with pytest.raises(serbench.InputError, match="Did you mean 'musan'"):
        serbench.fetch("muzan")
    (study.data / "musan").mkdir()
    (study.data / "musan" / "notes.txt").touch()
    with pytest.raises(serbench.InputError, match="holds no audio"):
        serbench.fetch("musan")
