"""Answers questions from your own documents, shows how, and learns from your corrections."""

import os

import lazy_loader

# ONNX Runtime reports to its maker from the moment it is imported, and its own call to stop that comes too late.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# A package's public names are those in its `__init__.pyi`. Each is imported when it is first used, so that starting is
# quick and a worker process can limit its threads before NumPy loads.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
