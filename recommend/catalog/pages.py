from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from moodcrowd.web.navigation import page_of
from recommend.catalog.access import catalog_page
from recommend.catalog.models import Track


@catalog_page
def tracks(request: HttpRequest) -> HttpResponse:
    page = page_of(request, Track.objects.order_by("key"))
    return render(request, "catalog/tracks.html", {"page": page})


@catalog_page
def track(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "catalog/track.html", {"track": get_object_or_404(Track, pk=pk)})
