"""Drawing a learner or a control as the report's own figures do."""

from ..base.labels import by_number
from ..plugin.drawing import control_style, learner_style

__all__ = ["by_number", "control_style", "learner_style"]
