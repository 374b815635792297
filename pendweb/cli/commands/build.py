"""`pendweb build`: write the static site."""

import argparse
from pathlib import Path

from pendweb.cli.arguments import Commands


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("build", help="write the static site", description="Write the static site.")
    parser.add_argument("--out", type=Path, default=Path("dist"), metavar="DIR", help="where to (default dist)")
    parser.add_argument("--with-scipy", action="store_true", help="bundle SciPy, so that odeint runs in the page")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from pendweb.cli.site.build import build_site

    build_site(arguments.out, arguments.with_scipy)
    print(f"The site is in {arguments.out}")
    return 0
