from django.contrib.auth import views as auth_views
from django.urls import path, reverse_lazy

from moodcrowd.accounts import api, pages

change_password = auth_views.PasswordChangeView.as_view(
    template_name="accounts/password.html", success_url=reverse_lazy("account")
)

PAGES = [
    path("accounts/", pages.account, name="account"),
    path("accounts/login/", pages.SignIn.as_view(), name="login"),
    path("accounts/logout/", auth_views.LogoutView.as_view(), name="logout"),
    path("accounts/password/", change_password, name="change-password"),
    path("accounts/links/", pages.make_signup_link, name="make-signup-link"),
    path("accounts/signup/<slug:secret>/", pages.signup, name="signup"),
    path("accounts/tokens/<int:token_id>/revoke/", pages.revoke_token, name="revoke-token"),
]
API = [
    path("tokens/", api.Tokens.as_view()),
    path("tokens/<int:pk>/", api.Token.as_view()),
    path("signup-links/", api.SignupLinks.as_view()),
]
