import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0008_chart_days"),
    ]

    operations = [
        migrations.CreateModel(
            name="PrecomputedBug",
            fields=[
                (
                    "bug",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="archive.bug",
                    ),
                ),
                ("stamp", models.BigIntegerField()),
                ("edition", models.BigIntegerField()),
                ("assessment", models.BinaryField()),
                ("traits", models.BinaryField()),
                ("history", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="StoredReport",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("counter", models.BigIntegerField()),
                ("edition", models.BigIntegerField()),
                ("packed", models.BinaryField()),
            ],
        ),
        migrations.DeleteModel(
            name="StoredOverview",
        ),
        migrations.AddIndex(
            model_name="precomputedbug",
            index=models.Index(fields=["stamp", "edition", "bug"], name="precomputed_at"),
        ),
    ]
