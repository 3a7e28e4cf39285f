"""Who may change the catalog."""

from django.contrib.auth.models import Permission, User
from django.db.models import Q, QuerySet
from rest_framework.exceptions import PermissionDenied

from mlcore.errors import InputError


def permission() -> Permission:
    return Permission.objects.get(content_type__app_label="recommend", codename="change_track")


def curators() -> QuerySet[User]:
    named = Q(is_superuser=True) | Q(user_permissions=permission())
    return User.objects.filter(named, is_active=True).distinct().order_by("username")


def set_curator(admin: User, name: str, *, curator: bool) -> None:
    if not admin.is_superuser:
        raise PermissionDenied("Only an admin names curators.")
    if (user := User.objects.filter(username=name).first()) is None:
        raise InputError(f"No account is called {name[:40]!r}.", field="name")
    if curator:
        user.user_permissions.add(permission())
    elif user.is_superuser:
        raise InputError("An admin is always a curator.", field="name")
    else:
        user.user_permissions.remove(permission())
