import os

from django.core.wsgi import get_wsgi_application
from django.urls import resolve

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "moodcrowd.settings")
application = get_wsgi_application()
resolve("/healthz")  # Loads every view now, once, instead of in each process's first request.
