import secrets

from django import template
from django.utils.html import format_html

from tournaments.idempotency.middleware import FORM_FIELD

register = template.Library()


@register.simple_tag(takes_context=True)
def form_keys(context: template.Context) -> str:
    """Render the hidden fields that every POST form needs: Django's CSRF token, and a one-time key."""
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}"><input type="hidden" name="{}" value="{}">',
        context.get("csrf_token", ""),
        FORM_FIELD,
        secrets.token_hex(16),
    )
