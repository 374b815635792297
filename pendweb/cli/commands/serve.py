"""`pendweb serve`: build the site and serve it to this computer."""

import argparse
import contextlib
import tempfile
from pathlib import Path

from pendweb.cli.arguments import Commands, number_argument
from pendweb.words import PendwebError
from pendweb.words.numbers import NumberRule

PORT = NumberRule(default=8000, least=0, most=65535, whole=True)


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("serve", help="serve the site on this computer", description="Serve the site.")
    parser.add_argument("--port", type=number_argument(PORT), default=PORT.default, metavar="N", help="default 8000")
    parser.add_argument("--site", type=Path, metavar="DIR", help="serve this built site instead of building one")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from pendweb.cli.site.build import build_site
    from pendweb.cli.site.server import site_server

    if arguments.site and not (arguments.site / "index.html").is_file():
        raise PendwebError("no-site", f"{arguments.site} holds no built site. Run `pendweb build` first.")
    with tempfile.TemporaryDirectory() as scratch:
        port = int(arguments.port)
        try:
            server = site_server(arguments.site or Path(scratch), port)
        except OSError as error:
            message = f"Cannot serve on port {port}: {error.strerror}. Choose another with --port."
            raise PendwebError("port-in-use", message) from None
        with server, contextlib.suppress(KeyboardInterrupt):
            if not arguments.site:
                build_site(Path(scratch))
            print(f"Open http://localhost:{server.server_port}/ in a browser. Ctrl+C stops the server.", flush=True)
            server.serve_forever()
    return 0
