"""What Askwell knows of English: words, parses, WordNet and the neural models."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
