import pytest
from django.contrib.auth.models import User

from moodcrowd.accounts.actions import ensure_user, first_admin_path
from tests.support.studies import client_with

pytestmark = pytest.mark.django_db
FORM = {"username": "ada", "password1": "a long phrase", "password2": "a long phrase"}


def test_the_first_admins_link_works_once(client):
    ensure_user("script", admin=True)
    path = first_admin_path()
    assert client.post(path, FORM).status_code == 302
    assert User.objects.get(username="ada").is_superuser
    assert client.post(path, FORM | {"username": "eve"}).status_code == 404
    assert first_admin_path() is None


def test_only_an_admin_makes_accounts(api, pages):
    assert api.post("/api/v1/signup-links/", {"admin": True}).status_code == 403
    assert pages.post("/accounts/links/").status_code == 403


def test_a_token_works_until_it_is_revoked(api):
    made = api.post("/api/v1/tokens/", {"label": "nightly"}).json()
    script = client_with(made["token"])
    assert made["token"] not in script.get("/api/v1/tokens/").content.decode()
    assert script.delete(f"/api/v1/tokens/{made['id']}/").status_code == 204
    assert script.get("/api/v1/tokens/").status_code == 401
