"""Benchmark speech emotion recognition across corpora, noise conditions, features and classifiers.

Everything that a script or a plugin may use is named in `__init__.pyi`. Names load on first use, so that
`serbench --help` and worker processes start quickly.
"""

import lazy_loader

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
