"""`python -m asset_studio`."""

import sys

from asset_studio.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
