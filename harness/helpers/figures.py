"""Drawing a learner as the report's own figures do."""

from ..base.labels import by_number
from ..plugin.drawing import learner_style

__all__ = ["by_number", "learner_style"]
