"""What grammar does a learner pick up from a child-sized input?

The public names are listed in `__init__.pyi`. Each is imported on first use, so that the command
starts at once.
"""

import lazy_loader

# Python names a subpackage here when it is first imported. That would hide the function `search`.
from . import search

del search

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
