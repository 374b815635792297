"""The `pendweb` command: exit status 0 with a result, 1 with nothing to measure, 2 for a wrong call."""

import argparse
import importlib
import io
import os
import pkgutil
import re
import sys
from collections.abc import Sequence

from pendweb.cli import commands as command_modules
from pendweb.cli.terminal import printable
from pendweb.records import Refusal
from pendweb.words import PendwebError, explain
from pendweb.words.language import speaking_to

INTERRUPTED = 130


@speaking_to("terminal")
def main(argv: Sequence[str] | None = None) -> int:
    # Windows gives redirected output a code page that has no π, and a file's name may be no valid text at all.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    parser = argparse.ArgumentParser(prog="pendweb", description="A pendulum laboratory.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in pkgutil.iter_modules(command_modules.__path__):
        importlib.import_module(f"{command_modules.__name__}.{module.name}").add_to(commands)
    arguments = parser.parse_args(_with_negative_values(sys.argv[1:] if argv is None else argv))
    try:
        status = int(arguments.run(arguments))
        print(end="", flush=True)  # a closed pipe must show here, not as Python exits
        return status
    except Refusal as refusal:
        message = explain(refusal)
    except PendwebError as error:
        message = error.message
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        message = f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if sys.flags.dev_mode:  # `python -X dev -m pendweb` shows the traceback
            raise
        message = f"{explain(Refusal('fault'))} ({error!r})"
    print(f"pendweb: {printable(message)}", file=sys.stderr)
    return 1


def _with_negative_values(words: Sequence[str]) -> list[str]:
    """argparse would take -10,88 or -1e-3 for an option, unless an equals sign ties it to its own."""
    tied: list[str] = []
    for word in words:
        if tied and re.fullmatch(r"--[\w-]+", tied[-1]) and re.match(r"-[.,]?\d", word):
            tied[-1] += f"={word}"
        else:
            tied.append(word)
    return tied
