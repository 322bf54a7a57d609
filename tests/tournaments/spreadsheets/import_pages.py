"""Drives the import pages as an organiser, through Django's test client."""

import html

from django.core.files.uploadedfile import SimpleUploadedFile

from tournaments.models import Import


class ImportPages:
    def __init__(self, cast):
        self.cast, self.browser = cast, cast.browser(cast.owner)

    def upload(self, kind, content, event=None):
        """Upload `content` if it is a path, or paste it if it is text."""
        given = (
            {"rows": content}
            if isinstance(content, str)
            else {"file": SimpleUploadedFile(content.name, content.read_bytes())}
        )
        fields = {"kind": kind, "competition": event.pk if event else "", **given}
        self.page = self.browser.post(f"/clubs/{self.cast.club.slug}/spreadsheets/", fields, follow=True)
        self.address = self.page.request["PATH_INFO"]
        return self

    @property
    def report(self):
        return self.page.context["report"]

    @property
    def text(self):
        return html.unescape(self.page.content.decode())

    def fields(self):
        form = self.page.context["form"]
        values = {name: form[name].value() for name in form.fields}
        return {name: "" if value is None else value for name, value in values.items()} | {
            "seen": self.page.context["seen"]
        }

    def answer(self, answers):
        """Submit answers, each keyed by a question's key or by a form field's name."""
        names = {question.key: name for name, question in self.page.context["form"].questions.items()}
        fields = self.fields() | {names.get(key, key): value for key, value in dict(answers).items()}
        self.page = self.browser.post(self.address, fields, follow=True)
        return self

    def confirm(self, button=""):
        assert 'name="confirm"' in self.text, self.report
        self.browser.post(self.address, self.fields() | {"confirm": button})
        self.cast.tasks.run()
        self.page = self.browser.get(self.address)
        job = Import.objects.get(pk=self.page.context["job"].pk)
        assert job.state == "done", job.report
        return job
