"""A form that is sent twice, because its answer was lost or through the Back button, in a real browser."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_a_form_whose_answer_was_lost_counts_once_and_going_back_makes_another(person):
    ann = person("Ann", phone=True).sign_up()
    page, made = ann.page, []

    def lose_the_answer(route):
        made.append(route.fetch(max_redirects=0).headers["location"])
        route.fulfill(status=204)

    page.goto("/play/")
    button = page.get_by_role("button", name="Start the game")
    page.route("**/play/", lose_the_answer, times=1)
    with page.expect_response("**/play/"):
        button.click()
    button.click()
    expect(page).to_have_url(made[0])

    page.go_back()
    button.click()
    page.wait_for_url("/tables/*/")
    assert made[0] not in page.url
