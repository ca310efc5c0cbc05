"""The code behind speakerbook. Names load on first use, which keeps commands quick to start."""

import lazy_loader

# It must note the state of the sources before any of them is loaded.
from helpers.runtime import code as _code  # noqa: F401

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
