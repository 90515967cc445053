"""Where the network runs."""

from dataclasses import replace

import harness

from ...models.neural.hardware import Hardware


def hardware_for(job: harness.Job) -> Hardware:
    """`auto` takes only what has been tested, and this network has not been on a GPU."""
    return Hardware.set_up(replace(job, device="cpu") if job.device == "auto" else job)
