"""On a server's path, it sets the daily case's clock from the file that `DAILY_CLOCK` names."""

import os
from datetime import datetime
from pathlib import Path

from runtime import daily_days

daily_days.now = lambda: datetime.fromisoformat(Path(os.environ["DAILY_CLOCK"]).read_text())
