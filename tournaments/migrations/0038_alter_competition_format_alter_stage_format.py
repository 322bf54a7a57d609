from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0037_remove_pad_one_pad_an_attempt_pad_table_and_more"),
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
                ],
                max_length=24,
            ),
        ),
    ]
