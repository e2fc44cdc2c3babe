"""Measures the time and the memory of each case."""

from __future__ import annotations

import importlib
import sys

# A peak this far above the runner's own size is forgotten after its case. Less does not matter to any limit.
NOTABLE_GROWTH_KB = 4 << 10
# A runner that stays this much larger than it began would overstate each case's peak, so it ends.
RETIRING_GROWTH_KB = 32 << 10


class Meter:
    """Measures the whole process, whose peak is at least what the case would need alone."""

    def __init__(self) -> None:
        self.resource = importlib.import_module("resource")
        self.cpu_micros, self.first_peak_kb = self.totals()

    def totals(self) -> tuple[int, int]:
        usage = self.resource.getrusage(self.resource.RUSAGE_SELF)
        peak_kb = usage.ru_maxrss >> 10 if sys.platform == "darwin" else usage.ru_maxrss
        return int((usage.ru_utime + usage.ru_stime) * 1e6), peak_kb

    def read(self) -> tuple[int, int]:
        """The CPU microseconds since the last reading, and the peak kilobytes."""
        earlier_micros = self.cpu_micros
        self.cpu_micros, peak_kb = self.totals()
        return max(self.cpu_micros - earlier_micros, 0), peak_kb

    def recovers_from(self, peak_kb: int) -> bool:
        """Whether later cases can still be measured. Only Linux can forget a peak."""
        if peak_kb < self.first_peak_kb + NOTABLE_GROWTH_KB:
            return True
        try:
            with open("/proc/self/clear_refs", "wb", buffering=0) as control:
                control.write(b"5")
        except OSError:
            pass
        return self.totals()[1] < self.first_peak_kb + RETIRING_GROWTH_KB
