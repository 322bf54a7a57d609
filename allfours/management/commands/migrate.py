from typing import Any

from django.core.management.commands import migrate

from allfours.backups import last_ids, migrating, reporting, safety_copies, schema


class Command(migrate.Command):
    help = "Save a copy of the database in the data folder, then bring the database up to this release."

    def handle(self, *args: Any, **options: Any) -> None:
        if not (options["plan"] or options["check_unapplied"]):
            with reporting.as_command_error("No copy could be made, so the database was left as it was"):
                schema.require_known_migrations()
                may_change = options["migration_name"] or schema.has_pending_migrations()
                copy = safety_copies.copy_before_upgrade() if may_change and schema.holds_data() else None
            if copy:
                self.stdout.write(f"Upgrading the database. As it was, it is kept in {copy}")
                self.stdout.flush()
            if not (options["app_label"] or options["fake"] or options["fake_initial"] or schema.applied_migrations()):
                migrating.create_tables()
                if options["verbosity"]:
                    self.stdout.write("Created the tables of a new database.")
        with last_ids.preserve():
            super().handle(*args, **options)
