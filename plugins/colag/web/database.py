"""The SQLite file that holds all users' data."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

import harness

SCHEMA_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"CLAG")
_TABLES = (
    "server (secret_key TEXT NOT NULL)",
    """users (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE,
        password_hash TEXT, recovery_hash TEXT NOT NULL)""",
    """logins (
        token_hash TEXT PRIMARY KEY, user INTEGER NOT NULL REFERENCES users, ends REAL NOT NULL)""",
    """grammars (
        user INTEGER NOT NULL REFERENCES users, name TEXT NOT NULL, bits TEXT NOT NULL,
        PRIMARY KEY (user, name))""",
    """annotations (
        user INTEGER NOT NULL REFERENCES users, sentence INTEGER NOT NULL,
        derivation INTEGER NOT NULL, text TEXT NOT NULL,
        PRIMARY KEY (user, sentence, derivation))""",
)


def database_path(folder: Path | None) -> Path:
    return (folder or user_data_path("harness")).expanduser() / "colag-explorer.sqlite"


class Database:
    """One connection that threads take in turn. Other processes wait for SQLite's own lock."""

    def __init__(self, path: Path, create: bool = True) -> None:
        self.path, self._turn = path, threading.Lock()
        try:
            if not path.exists():
                self._create_file(create)
            self._connection = sqlite3.connect(
                path, timeout=20, isolation_level=None, check_same_thread=False
            )
            self._connection.execute("PRAGMA foreign_keys = ON")
            with self.changing() as connection:
                self._check_schema(connection)
            self.secret_key: str = self.rows("SELECT secret_key FROM server")[0][0]
        except (OSError, sqlite3.OperationalError) as error:
            cause = getattr(error, "strerror", error)
            raise harness.HarnessError(
                f"{path}: {cause}. Give --data a folder that you can write."
            ) from None
        except sqlite3.DatabaseError:
            raise self._not_ours() from None

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._turn:
            return self._connection.execute(query, values).fetchall()

    @contextmanager
    def changing(self) -> Iterator[sqlite3.Connection]:
        """A transaction. When the block ends well, its changes are on the disk."""
        with self._turn, self._connection as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def _create_file(self, allowed: bool) -> None:
        if not allowed:
            raise harness.HarnessError(f"{self.path}: no such file. Give the server's own --data.")
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path.touch(mode=0o600)  # SQLite gives its journal the same mode

    def _check_schema(self, connection: sqlite3.Connection) -> None:
        if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            for table in _TABLES:
                connection.execute(f"CREATE TABLE {table}")
            connection.execute("INSERT INTO server VALUES (?)", (secrets.token_hex(32),))
            connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
        if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise self._not_ours()
        if connection.execute("PRAGMA user_version").fetchone()[0] > SCHEMA_VERSION:
            raise harness.HarnessError(
                f"{self.path}: a later harness wrote this. Upgrade harness to open it."
            )

    def _not_ours(self) -> harness.HarnessError:
        return harness.HarnessError(f"{self.path}: damaged, or not ours. Restore it from a copy.")
