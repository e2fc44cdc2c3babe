"""Runs a command in this process's Windows console, as a user at the keyboard would, and ends as it does.

`interrupt EVENT COMMAND...` sends Ctrl-C or Ctrl-Break once the file that PIDS names has a line.
`show COMMAND...` prints what the screen then holds, and which of it is red, as JSON.
"""

import ctypes
import io
import json
import msvcrt
import os
import signal
import subprocess
import sys

from support import wait_until

kernel = ctypes.WinDLL("kernel32")
CELLS = 120 * 100
COLOUR_BITS, RED = 0b111, 0b100


def interrupt(event, command):
    # A new process group starts with Ctrl-C turned off, and passes that on.
    kernel.SetConsoleCtrlHandler(None, False)
    for own in (signal.SIGINT, signal.SIGBREAK):
        signal.signal(own, lambda *_: None)
    process = subprocess.Popen(command, stdout=sys.stdout, stderr=sys.stderr)
    wait_until("the program runs", lambda: os.path.getsize(os.environ["PIDS"]))
    assert kernel.GenerateConsoleCtrlEvent(event, 0)
    return process.wait()


def screen_width(handle):
    # CONSOLE_SCREEN_BUFFER_INFO starts with it.
    information = (ctypes.c_short * 11)()
    assert kernel.GetConsoleScreenBufferInfo(handle, information)
    return information[0]


def show(command):
    with io.FileIO("CONOUT$", "r+") as screen:
        code = subprocess.run(command, stdout=screen, stderr=screen).returncode
        handle, count = ctypes.c_void_p(msvcrt.get_osfhandle(screen.fileno())), ctypes.c_ulong()
        letters, colours = ctypes.create_unicode_buffer(CELLS), (ctypes.c_ushort * CELLS)()
        assert kernel.ReadConsoleOutputCharacterW(handle, letters, CELLS, 0, ctypes.byref(count))
        assert kernel.ReadConsoleOutputAttribute(handle, colours, CELLS, 0, ctypes.byref(count))
        text, red = letters.value, ""
        # A wide letter has two cells, so each cell is read by itself.
        width = screen_width(handle)
        for cell in (cell for cell in range(count.value) if colours[cell] & COLOUR_BITS == RED):
            kernel.ReadConsoleOutputCharacterW(
                handle, letters, 1, cell // width << 16 | cell % width, ctypes.byref(count)
            )
            red += letters[0]
    print(json.dumps({"text": text, "red": red}))
    return code


sys.exit(show(sys.argv[2:]) if sys.argv[1] == "show" else interrupt(int(sys.argv[2]), sys.argv[3:]))
