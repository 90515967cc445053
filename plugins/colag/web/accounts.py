"""Users, their passwords and recovery codes, and their logins.

Recovery codes and login tokens are too random to guess, so a fast hash is enough to store them.
"""

import re
import secrets
import sqlite3
import threading
import time
import unicodedata
from dataclasses import dataclass

from werkzeug.security import check_password_hash, generate_password_hash

import harness

from .database import Database
from .fields import check_length, digest

LONGEST_NAME, SHORTEST_PASSWORD, LONGEST_PASSWORD = 200, 8, 1000
LOGIN_SECONDS = 14 * 24 * 3600
HASH_METHOD = "scrypt"
_CODE_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"  # none that look alike
_hashing = threading.Semaphore(2)  # each scrypt hash takes 32 MB


@dataclass(frozen=True)
class Login:
    """A user in one browser, in the form that Flask-Login asks for."""

    user: int
    name: str
    token: str

    is_authenticated = is_active = True
    is_anonymous = False

    def get_id(self) -> str:
        return self.token


def user_name(text: str) -> str:
    """A user ID as it is stored. A command line can hold bytes that are not text."""
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode()).strip()


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def register(self, name: str, password: str) -> tuple[Login, str]:
        """The new user's login and recovery code."""
        name = check_length(user_name(name), "The user ID", LONGEST_NAME, 1)
        hashed, code = _hash_password(password), _new_code()
        with self._database.changing() as connection:
            if _find_user(connection, name):
                raise harness.HarnessError("That user ID is taken. Choose another.")
            connection.execute(
                "INSERT INTO users VALUES (NULL, ?, ?, ?)", (name, hashed, _hash_code(code))
            )
            return _start_login(connection, name), code

    def log_in(self, name: str, password: str) -> Login:
        name = user_name(name)
        if hashed := self._checked_hash(name, password):
            with self._database.changing() as connection:
                # A reset may have come while the password was being checked.
                if _find_user(connection, name, password_hash=hashed):
                    return _start_login(connection, name)
        raise harness.HarnessError("The user ID or the password is wrong. Letter case counts.")

    def recover(self, name: str, code: str, password: str) -> tuple[Login, str]:
        """Spend a recovery code on a new password. Returns the only login, and the next code."""
        name, hashed = user_name(name), _hash_password(password)
        with self._database.changing() as connection:
            if not (user := _find_user(connection, name, recovery_hash=_hash_code(code))):
                raise harness.HarnessError(
                    "The user ID or the recovery code is wrong, or the code has been used. "
                    "Whoever runs this server can give you a new one."
                )
            next_code = _replace_secrets(connection, user, hashed)
            return _start_login(connection, name), next_code

    def renew_code(self, login: Login, password: str) -> str:
        """A new recovery code. It takes the password, since a login may have been left open."""
        hashed, code = self._checked_hash(login.name, password), _new_code()
        update = "UPDATE users SET recovery_hash = ? WHERE id = ? AND password_hash = ?"
        with self._database.changing() as connection:
            if not connection.execute(update, (_hash_code(code), login.user, hashed)).rowcount:
                raise harness.HarnessError("The password is wrong. Letter case counts.")
        return code

    def reset(self, name: str) -> str:
        """Leave the user with no password and no login, and return a new recovery code."""
        with self._database.changing() as connection:
            if not (user := _find_user(connection, user_name(name))):
                raise harness.HarnessError(
                    f"{self._database.path} has no user {name!r}. Check the letter case and --data."
                )
            return _replace_secrets(connection, user, None)

    def find_login(self, token: str) -> Login | None:
        found = self._database.rows(
            "SELECT id, name FROM logins JOIN users ON user = id WHERE token_hash = ? AND ends > ?",
            digest(token),
            time.time(),
        )
        if not found:
            return None
        [(user, name)] = found
        return Login(user, name, token)

    def log_out(self, login: Login) -> None:
        with self._database.changing() as connection:
            connection.execute("DELETE FROM logins WHERE token_hash = ?", (digest(login.token),))

    def _checked_hash(self, name: str, password: str) -> str | None:
        """The stored hash, if this is the user's password."""
        found = self._database.rows("SELECT password_hash FROM users WHERE name = ?", name)
        hashed = found[0][0] if found else None
        with _hashing:
            is_right = hashed and check_password_hash(hashed, _as_typed_anywhere(password))
        return hashed if is_right else None


def _find_user(connection: sqlite3.Connection, name: str, **columns: str | None) -> int | None:
    conditions = " AND ".join(f"{column} = ?" for column in ("name", *columns))
    query = f"SELECT id FROM users WHERE {conditions}"
    found = connection.execute(query, (name, *columns.values())).fetchone()
    return found[0] if found else None


def _start_login(connection: sqlite3.Connection, name: str) -> Login:
    user, token, now = _find_user(connection, name), secrets.token_urlsafe(32), time.time()
    assert user
    connection.execute("DELETE FROM logins WHERE ends < ?", (now,))
    connection.execute(
        "INSERT INTO logins VALUES (?, ?, ?)", (digest(token), user, now + LOGIN_SECONDS)
    )
    return Login(user, name, token)


def _replace_secrets(connection: sqlite3.Connection, user: int, password_hash: str | None) -> str:
    code = _new_code()
    connection.execute(
        "UPDATE users SET password_hash = ?, recovery_hash = ? WHERE id = ?",
        (password_hash, _hash_code(code), user),
    )
    connection.execute("DELETE FROM logins WHERE user = ?", (user,))
    return code


def _hash_password(password: str) -> str:
    check_length(password, "The password", LONGEST_PASSWORD, SHORTEST_PASSWORD)
    with _hashing:
        return generate_password_hash(_as_typed_anywhere(password), HASH_METHOD)


def _as_typed_anywhere(password: str) -> str:
    """Keyboards differ in how they compose accented letters."""
    return unicodedata.normalize("NFKC", password)


def _new_code() -> str:
    """100 random bits."""
    return "-".join("".join(secrets.choice(_CODE_LETTERS) for _ in range(5)) for _ in range(4))


def _hash_code(code: str) -> str:
    return digest(re.sub(r"\W", "", code).upper())
