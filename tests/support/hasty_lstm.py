"""A char-LSTM that saves its state at every step, and can be told to die after some of them."""

import os
from pathlib import Path

import psutil
from harness_plugins.models.char_lstm import CharLstm
from harness_plugins.models.neural import training as loop


class HastyLstm(CharLstm):
    """Saves at every step."""

    def learn(self, training):
        loop.SECONDS_BETWEEN_CHECKPOINTS = 0
        steps, last = [], int(os.environ.get("DIE_AFTER_STEPS", 0))

        def count(done, total):
            steps.append(done)
            Path("steps.txt").write_text(str(len(steps)))
            if len(steps) == last:
                psutil.Process().kill()

        training.progress = count
        return super().learn(training)
