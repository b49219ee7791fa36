"""The command `tafl`."""

import signal
import sys

from . import _native


def main() -> None:
    # The program hears Ctrl-C itself, and Python would add a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(sys.argv[1:]))


if __name__ == "__main__":
    main()
