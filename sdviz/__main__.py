"""`python -m sdviz` is the `sdviz` command."""

from sdviz.cli import main

raise SystemExit(main())
