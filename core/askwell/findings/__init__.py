"""Answers, passages and search hits that a person keeps, with notes and citations."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
