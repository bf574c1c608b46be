"""The adaptive kernel: kernel machines in learned feature spaces, averaged by cross-validation.

Weights are learned from a fitted model's gradients, as in recursive feature machines
(Radhakrishnan, Beaglehole, Pandit and Belkin). docs/reference/adaptive-kernel.md has the method.
"""
