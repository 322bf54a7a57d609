from django.urls import path

from tournaments.money.views import payments, prizes

_PAGES = {
    "prizes/": prizes.prizes,
    "money/": payments.balances,
    "money/statement/": payments.statement,
    "money/settings/": prizes.settings,
}
app_name = "money"
urlpatterns = [
    *(
        path(f"{owner}/{page}", view, name=f"{prefix}{view.__name__}")
        for owner, prefix in (("competitions/<int:competition_id>", ""), ("seasons/<int:season_id>", "season-"))
        for page, view in _PAGES.items()
    ),
    path("pots/<int:pot_id>/balances/<slug:balance>/", payments.balance_detail, name="balance"),
    path("pots/<int:pot_id>/balances/<slug:balance>/paid/", payments.pay_in_full, name="pay-in-full"),
    path("payments/<int:payment_id>/take-back/", payments.take_back, name="take-back"),
]
