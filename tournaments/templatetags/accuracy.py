from django import template

register = template.Library()


@register.filter
def fine_percent(chance: float) -> str:
    """Format a small chance, such as what one decision gives up, to a hundredth of a per cent."""
    return f"{chance:.2%}"
