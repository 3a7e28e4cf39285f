"""Every account reads the catalog. Curators change it: admins, and the accounts that they name."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponseBase
from rest_framework.exceptions import PermissionDenied
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

View = Callable[..., HttpResponseBase]
CURATE = "recommend.change_track"


def is_curator(user: Any) -> bool:
    return bool(user and user.has_perm(CURATE))


def require_curator(user: Any) -> None:
    if not is_curator(user):
        raise PermissionDenied("Only the catalog's curators may do this. An admin can name you.")


def catalog_page(view: View) -> View:
    """A page that any account may read, and only curators may post to."""

    @wraps(view)
    def authorised(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if request.method not in SAFE_METHODS:
            require_curator(request.user)
        return view(request, **arguments)

    return login_required(authorised)


def curator_page(view: View) -> View:
    @wraps(view)
    def authorised(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        require_curator(request.user)
        return view(request, **arguments)

    return login_required(authorised)


class CatalogAPI(GenericAPIView[Any]):
    """Any account may read, unless `curators_only`, and only curators may write."""

    curators_only = False

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if self.curators_only or request.method not in SAFE_METHODS:
            require_curator(request.user)
