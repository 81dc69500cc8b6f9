"""Linear models, the one trainer, calibration, and weights on disk."""
