from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0045_competition_closes_at"),
    ]

    operations = [
        migrations.AlterField(
            model_name="competition",
            name="format",
            field=models.CharField(
                choices=[
                    ("knockout", "Knockout"),
                    ("double-knockout", "Double knockout"),
                    ("round-robin", "Round robin"),
                    ("swiss", "Swiss"),
                    ("own-fixtures", "Own fixtures"),
                    ("three-handed", "Three-handed tables"),
                    ("drive", "Drive"),
                    ("progressive", "Progressive tables"),
                    ("progressive-drive", "Progressive drive"),
                    ("duplicate", "Duplicate"),
                ],
                default="knockout",
                max_length=24,
            ),
        ),
        migrations.AlterField(
            model_name="stage",
            name="format",
            field=models.CharField(
                choices=[
                    ("knockout", "Knockout"),
                    ("double-knockout", "Double knockout"),
                    ("round-robin", "Round robin"),
                    ("swiss", "Swiss"),
                    ("own-fixtures", "Own fixtures"),
                    ("three-handed", "Three-handed tables"),
                    ("drive", "Drive"),
                    ("progressive", "Progressive tables"),
                    ("progressive-drive", "Progressive drive"),
                    ("duplicate", "Duplicate"),
                ],
                max_length=24,
            ),
        ),
    ]
