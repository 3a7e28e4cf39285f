"""Signing in, signing up by link, and the account page."""

from typing import Any

from django import forms
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from moodcrowd.accounts.actions import issue_signup_path, issue_token, live_signup_links
from moodcrowd.accounts.authentication import account_of
from moodcrowd.web.errors import explain
from moodcrowd.web.forms import cleaned, posted
from moodcrowd.web.navigation import public_link
from moodcrowd.web.rates import limit_rate

USED_LINK = "This link has been used or has expired. Ask an admin for a new one."


class SignIn(LoginView):
    template_name = "accounts/login.html"

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        limit_rate(request, "sign in", per_minute=60)
        limit_rate(request, f"sign in as {request.POST.get('username')!r}", per_minute=10)
        return super().post(request, *args, **kwargs)


def signup(request: HttpRequest, secret: str) -> HttpResponse:
    links = live_signup_links(secret)
    if (link := links.first()) is None:
        return explain(request, USED_LINK, 404)
    form: Any = (
        SetPasswordForm(link.user, posted(request))
        if link.user
        else UserCreationForm(posted(request), instance=User(is_superuser=link.admin))
    )
    if not form.is_valid():
        return render(request, "accounts/signup.html", {"form": form, "link": link})
    with transaction.atomic():
        if not links.delete()[0]:
            return explain(request, USED_LINK, 404)
        user = form.save()
    auth.login(request, user)
    return redirect("/")


class TokenForm(forms.Form):
    label = forms.CharField(max_length=100, label="What will use it", initial="My script")


class SignupLinkForm(forms.Form):
    admin = forms.BooleanField(required=False)
    user = forms.ModelChoiceField(User.objects.all(), required=False)


@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = account_of(request)
    form = TokenForm(posted(request))
    context = {
        "form": form,
        "new_token": issue_token(user, form.cleaned_data["label"]) if form.is_valid() else None,
        "tokens": user.api_tokens.order_by("-created_at"),
        "accounts": User.objects.order_by("username") if user.is_superuser else None,
    }
    return render(request, "accounts/account.html", context)


@login_required
@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(account_of(request).api_tokens, pk=token_id).delete()
    messages.success(request, "The token no longer works.")
    return redirect("account")


@login_required
@require_POST
def make_signup_link(request: HttpRequest) -> HttpResponse:
    if not account_of(request).is_superuser:
        raise PermissionDenied
    options = cleaned(SignupLinkForm(request.POST))
    link = public_link(request, issue_signup_path(**options))
    return render(request, "accounts/link.html", {"link": link, "person": options["user"]})
