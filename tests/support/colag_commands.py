"""`harness colag` without a new process, which would load the domain and the learners again."""

from click.testing import CliRunner
from harness_plugins.colag.commands import colag


def command(*arguments):
    """What the command printed. An error for the user is raised, as `HarnessError`."""
    done = CliRunner().invoke(colag, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done
