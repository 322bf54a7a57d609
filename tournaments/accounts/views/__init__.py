"""The account views that allauth does not supply."""
