"""A plugin that skips what this machine cannot run, and says so. CI lets nothing be skipped."""

import os
from collections import Counter, defaultdict

import pytest

from mlexam.system import extras

NO_SCAN = "the extra `scan` is not installed"
NEED_SCAN = (
    "mlexam/paper/intake.py",
    "mlexam/paper/samples.py",
    "mlexam/scanner",
    "tests/paper",
    "tests/scanner",
)


def pytest_make_collect_report(collector):
    """These could not even be imported."""
    if collector.nodeid in NEED_SCAN and not extras.is_installed("scan"):
        why = (collector.nodeid, 0, NO_SCAN)
        return pytest.CollectReport(collector.nodeid, "skipped", why, [])
    return None


def pytest_terminal_summary(terminalreporter):
    skipped = defaultdict(Counter)
    for report in terminalreporter.stats.get("skipped", ()):
        skipped[report.longrepr[2].removeprefix("Skipped: ")][report.nodeid.split("::")[0]] += 1
    for reason, places in skipped.items():
        terminalreporter.section(f"skipped, because {reason}", "-")
        for place, count in sorted(places.items()):
            terminalreporter.line(f"{place} ({count})" if count > 1 else place)


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("MLEXAM_NO_SKIPS") == "1" and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
