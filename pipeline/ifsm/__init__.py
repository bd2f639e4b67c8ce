"""How similar two words, concepts or collections are, and why."""

import lazy_loader

# The names in __init__.pyi are imported on first use, so a query does not pay for spaCy or Polars.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
