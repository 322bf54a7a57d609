"""Using a site's forms without a browser."""

import re


def submit(http, path, files=None, **form):
    """Fetch a page, then post to it with its CSRF token and origin, as a browser would."""
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', http.get(path).text)[1]
    origin = {"Origin": str(http.base_url).rstrip("/")}
    return http.post(path, data=form | {"csrfmiddlewaretoken": token}, files=files, headers=origin)
