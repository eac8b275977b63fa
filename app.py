"""Start the dashboard. This is `sdviz serve`, and takes the same options."""

import sys

from sdviz.cli import main

if __name__ == "__main__":
    sys.exit(main(["serve", *sys.argv[1:]]))
