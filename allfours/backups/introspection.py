"""Builds models by inspecting the tables, so that a database which a newer release migrated can be backed up."""

from typing import Any

from django.core.management import CommandError
from django.db import connection, models

from allfours.backups import rows, schema


def models_in_database() -> dict[str, type[models.Model]]:
    """Return a model for each of the site's tables, by the table's name."""
    return {table: _model(table) for table in schema.site_tables() if table != schema.MIGRATIONS_TABLE}


def _model(table: str) -> type[models.Model]:
    introspection: Any = connection.introspection
    with connection.cursor() as cursor:
        keys = introspection.get_primary_key_columns(cursor, table) or []
        columns = introspection.get_table_description(cursor, table)
    try:
        (key,) = keys
        fields = {
            f"column_{index}": getattr(models, introspection.get_field_type(column.type_code, column))(
                db_column=column.name, primary_key=column.name == key
            )
            for index, column in enumerate(columns)
        }
        # No installed app has this label, so the rest of the site never sees the model.
        meta = type("Meta", (), {"app_label": "found", "db_table": table})
        model = type(table, (models.Model,), {"__module__": __name__, "Meta": meta, **fields})
        rows.columns(model)
    except (KeyError, TypeError, ValueError) as error:
        raise CommandError(
            f"A newer release made the table {table}, and this one cannot copy it. Nothing was changed. "
            "Restore into a new, empty database instead."
        ) from error
    return model
