"""How a question is read: informer span, answer type, ground constants, follow-ups."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
