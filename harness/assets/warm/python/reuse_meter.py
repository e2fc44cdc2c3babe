"""Measures the time and the memory of each case."""

from __future__ import annotations

import importlib
import sys
import time
from collections.abc import Callable

# A peak this far above the runner's own size is forgotten after its case. Less does not matter to any limit.
NOTABLE_GROWTH_KB = 4 << 10
# A runner that stays this much larger than it began would overstate each case's peak, so it ends.
RETIRING_GROWTH_KB = 32 << 10


def totals_on_unix() -> Callable[[], tuple[int, int]]:
    resource = importlib.import_module("resource")

    def totals() -> tuple[int, int]:
        usage = resource.getrusage(resource.RUSAGE_SELF)
        peak_kb = usage.ru_maxrss >> 10 if sys.platform == "darwin" else usage.ru_maxrss
        return int((usage.ru_utime + usage.ru_stime) * 1e6), peak_kb

    return totals


def totals_on_windows() -> Callable[[], tuple[int, int]]:
    ctypes = importlib.import_module("ctypes")
    query = ctypes.WinDLL("kernel32").K32GetProcessMemoryInfo
    this_process = ctypes.c_void_p(-1)
    # PROCESS_MEMORY_COUNTERS: two 32-bit fields, and then eight sizes, of which the peak working set is the first.
    header_words = 8 // ctypes.sizeof(ctypes.c_size_t)
    counters = (ctypes.c_size_t * (header_words + 8))()

    def totals() -> tuple[int, int]:
        if not query(this_process, counters, ctypes.sizeof(counters)):
            raise OSError("the system does not tell the peak of memory")
        return int(time.process_time() * 1e6), counters[header_words] >> 10

    return totals


class Meter:
    """Measures the whole process, whose peak is at least what the case would need alone."""

    def __init__(self) -> None:
        # The CPU microseconds and the peak kilobytes so far.
        self.totals = totals_on_windows() if sys.platform == "win32" else totals_on_unix()
        self.cpu_micros, self.first_peak_kb = self.totals()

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
