"""How an organiser makes an event in a browser."""


def create_event(person, occasion, name, answers=None):
    """Go from the club's Events tab to a new event's page, and return its address. `answers` are as for `answer`."""
    begin_event(person, occasion, name)
    answer(person, answers or {})
    person.press("Create and take entries")
    person.page.wait_for_url(lambda url: "/new/" not in url)
    return person.page.url


def begin_event(person, occasion, name, scheme=None):
    """Open the form of an occasion, such as "A knockout", choose any ready-made scheme, and give the event's name."""
    person.tab("Events")
    person.press("New event")
    person.page.locator(".occasions").get_by_text(occasion, exact=True).click()
    if scheme:
        person.press(scheme)
    person.fill("Name", name)


def answer(person, answers):
    """Fill in fields by their labels, opening any fold that hides one. True ticks a box or a radio button."""
    for label, value in answers.items():
        field = person.page.get_by_label(label, exact=True)
        field.wait_for(state="attached")
        for fold in person.page.locator("details", has=field).all():
            if fold.get_attribute("open") is None:
                fold.locator("> summary").click()
        if label == "Game":
            with person.page.expect_response(lambda response: "/house-rules/" in response.url):
                field.select_option(value)
            person.page.locator(f"[name={value}-target], [name={value}-game_name]").wait_for(state="attached")
        elif isinstance(value, bool):
            field.set_checked(value)
        elif field.evaluate("field => field.localName") == "select":
            field.select_option(value)
        else:
            field.fill(str(value))
