"""`python -m askwell_desktop` is the `askwell` command."""

import sys

from askwell_desktop.main import main

sys.exit(main())
