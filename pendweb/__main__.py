"""Lets `python -m pendweb` stand for `pendweb`."""

from pendweb.cli.main import main

raise SystemExit(main())
