"""Giving out the lessons, to one learner or to a class, and marking what comes back."""

from cardlab.classroom.progress import show_progress

__all__ = ["show_progress"]
