"""The `sdviz` command."""

import os
import sys
from collections.abc import Sequence

from sdviz.cli.arguments import build_parser
from sdviz.errors import SdvizError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command. Bad input exits with 2 and one message."""
    options = vars(build_parser().parse_args(arguments))
    try:
        from sdviz.cli import commands  # after parsing, so that --help does not wait for pandas

        getattr(commands, options.pop("command"))(options)
        sys.stdout.flush()
    except SdvizError as error:
        print(f"sdviz: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
