"""Giving out the lessons, to one learner or to a class, and marking what comes back."""
