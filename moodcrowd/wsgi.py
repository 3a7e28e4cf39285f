import gc
import os
import sys
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.urls import resolve

# The REST libraries import these if they find them, at 20 MB a process, for features not used here.
OPTIONAL = ("django.contrib.postgres", "jinja2", "markdown", "pygments", "requests")

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "moodcrowd.settings")
hidden: dict[str, Any] = {name: None for name in OPTIONAL if name not in sys.modules}
sys.modules.update(hidden)
application = get_wsgi_application()
resolve("/healthz")  # Loads every view now, once, instead of in each process's first request.
for name in hidden:
    del sys.modules[name]
gc.set_threshold(2000)  # Lower than for commands, as requests leave cycles behind.
gc.freeze()  # What is loaded by now stays for good, and need not be searched for garbage.
