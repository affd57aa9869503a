"""The `zoo` command, run in this process."""

import json
import sys

import pytest

from zoo import cli


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Run the command in an empty folder: its output, or its error. `stderr` has the rest."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["zoo", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        output, run.stderr = capsys.readouterr()
        return stop.value.code or (json.loads(output) if "--json" in arguments else output)

    return run
