"""From notebooks to a site: what a chapter calls, and what executes and builds the chapters."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
