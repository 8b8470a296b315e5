import pytest

from cardlab.exercises import checker, limits


@pytest.fixture
def quick_mark(monkeypatch):
    """Marks without the cost of a process, unless the attempt is known never to end."""

    def mark(function, name, endless=False):
        if endless:
            monkeypatch.setattr(limits, "SECONDS", 0.3)
        else:
            monkeypatch.setattr(checker, "within_limits", lambda job, cell: job(limits.Notes()))
        return checker.mark(function, name)

    return mark
