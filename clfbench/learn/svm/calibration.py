"""To be deleted."""

from clfbench.learn.calibration import Calibrated


class CalibratedSVM(Calibrated):
    classifier = property(lambda self: self.svm)
