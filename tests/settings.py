"""The site's own settings, in a home folder and a database that last for one run."""

import atexit
import os
import shutil
import tempfile

os.environ["MOODCROWD_HOME"] = tempfile.mkdtemp(prefix="moodcrowd-test-")
os.environ.setdefault("MOODCROWD_ENCODER", "none")  # No test waits for a download.
os.environ.pop("LASTFM_API_KEY", None)  # With no key, nothing can call Last.fm.
atexit.register(shutil.rmtree, os.environ["MOODCROWD_HOME"], ignore_errors=True)

from moodcrowd.settings import *  # noqa: E402, F403
from moodcrowd.settings import DATABASES  # noqa: E402

DATABASES["default"].setdefault("TEST", {"NAME": f"moodcrowd_test_{os.getpid()}"})
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Otherwise each test client scans the static folders anew.
