"""`harness colag serve` as a process. The other tests of the explorer start it as these do."""

import os
import socket
import sqlite3
import stat
from contextlib import closing, nullcontext
from unittest.mock import Mock

import pytest
from support.colag_commands import command
from support.explorer import Visitor, annotate_at_once, recovery_code, serving, stored_annotations

from harness import HarnessError


def refusal(*flags):
    with pytest.raises(HarnessError) as raised:
        command("serve", *flags)
    return str(raised.value)


def test_twenty_clients_lose_nothing_even_if_the_server_is_killed(tmp_path):
    with serving(tmp_path, quick_hashes=True) as server:
        written, seconds = annotate_at_once(server, clients=20, each=5)
    assert len(seconds) == 100
    assert stored_annotations(tmp_path) == written


def test_the_operator_resets_a_password_while_the_server_runs(tmp_path):
    data = tmp_path / "data"
    with serving(data) as server:
        before = Visitor(server).register("ada")
        before.submit("/sentences/7", {"note-pattern": "kept"})
        code = command("serve", "--data", data, "--reset-password", "ada").stdout.strip()
        assert not before.is_logged_in()
        after = Visitor(server)
        assert after.log_in("ada").status_code == 400
        assert after.recover("ada", before.code).status_code == 400
        newest = recovery_code(after.recover("ada", code))
        assert after.pattern_annotations("sentence=7") == {7: "kept"}
    file = data / "colag-explorer.sqlite"
    if os.name == "posix":  # Windows has no such modes
        assert [stat.S_IMODE(path.stat().st_mode) for path in (data, file)] == [0o700, 0o600]
    assert b"scrypt:32768:8:1$" in file.read_bytes()
    for secret in ("a new password", newest, newest.replace("-", "")):
        assert secret.encode() not in file.read_bytes()
    assert "no user 'Ada'" in refusal("--data", data, "--reset-password", "Ada")


def test_behind_a_tls_proxy(tmp_path):
    with serving(tmp_path, "--public-url", "https://class.example/colag") as server:
        visitor = Visitor(server)
        visitor.http.headers["Host"] = "class.example"
        page = visitor.get("/colag/login")
        assert 'href="/colag/sentences"' in page.text
        cookie, *attributes = page.headers["Set-Cookie"].split("; ")
        assert cookie.startswith("__Host-")
        assert set(attributes) == {"Secure", "HttpOnly", "Path=/", "SameSite=Lax"}
        visitor.http.headers.update({"Cookie": cookie, "X-Forwarded-For": "192.0.2.1"})
        assert [visitor.log_in("ada").status_code for _ in range(11)] == [400] * 10 + [429]
        # The addresses are only text in a header, as a proxy would pass them on.
        for number in range(2, 11):
            visitor.http.headers["X-Forwarded-For"] = f"192.0.2.{number}"
            fields = visitor.hidden_fields("/login") | {"name": "ada", "password": "guess"}
            assert {visitor.post("/login", fields).status_code for _ in range(10)} == {400}
        visitor.http.headers["X-Forwarded-For"] = "192.0.2.11"
        assert visitor.log_in("ada").status_code == 429


@pytest.mark.parametrize(
    ("change", "message"),
    [("PRAGMA user_version = 2", "a later harness"), ("PRAGMA application_id = 7", "not ours")],
)
def test_a_file_that_is_newer_or_foreign_is_refused_and_left_alone(tmp_path, change, message):
    from harness_plugins.colag.web.database import Database

    file = Database(tmp_path / "users.sqlite").path
    with closing(sqlite3.connect(file)) as connection:
        connection.execute(change)
    before = file.read_bytes()
    with pytest.raises(HarnessError, match=message):
        Database(file)
    assert file.read_bytes() == before


def test_bad_arguments_get_one_line(tmp_path, cli, monkeypatch):
    monkeypatch.setenv("HARNESS_DATA", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --host or --port" in refusal("--port", taken.getsockname()[1])
    assert "not a URL" in refusal("--public-url", "class.example")
    file = tmp_path / "colag-explorer.sqlite"
    assert f"{file}: no such file" in refusal("--reset-password", "ada")
    file.write_text("a letter to a friend" * 100, "utf-8")
    assert "damaged" in cli.error("colag", "serve", "--port", "0")


@pytest.mark.parametrize("public_url", [None, "https://class.example"])
def test_an_open_server_warns_and_trusts_no_proxy(tmp_path, monkeypatch, capsys, public_url):
    from harness_plugins.colag.web import server

    # A stand-in, so that the test opens no port to other computers.
    listener = Mock(getsockname=lambda: ("0.0.0.0", 8611))
    monkeypatch.setattr(server, "listen", lambda *_: nullcontext(listener))
    monkeypatch.setattr(server, "server_for", create := Mock())
    server.run(tmp_path / "users.sqlite", "0.0.0.0", 0, public_url)
    assert "passwords travel unencrypted" in capsys.readouterr().err
    assert "trusted_proxy" not in create.call_args.kwargs
