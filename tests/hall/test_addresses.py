from django.test import RequestFactory

from tournaments.clubs.rendering import absolute_url


def test_one_made_on_the_laptop_itself_has_the_address_that_phones_can_reach(settings):
    settings.NETWORK_HOST = "192.168.1.9"
    assert absolute_url(RequestFactory().get("/", HTTP_HOST="localhost:8000"), "/me/") == "http://192.168.1.9:8000/me/"
