"""scikit-learn's support vector machine, for a sweep of settings on one table."""

from sklearn.svm import SVC

from explainers.arrays import Floats, Integers


class RefittedSVC(SVC):
    """For many fits to the same labels. Checking those each time would take longer than fitting."""

    def _validate_targets(self, labels: Integers) -> Floats:
        if not hasattr(self, "checked_labels_"):
            self.checked_labels_: Floats = super()._validate_targets(labels)
        return self.checked_labels_
