from django.db import migrations, models

from bugarchive.archive.storage.chart_days import count_afresh


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0007_overview"),
    ]

    operations = [
        migrations.CreateModel(
            name="ChartDay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tracker_bits", models.BigIntegerField()),
                ("branch", models.TextField()),
                ("day", models.IntegerField()),
                ("priority", models.TextField()),
                ("is_open", models.BooleanField()),
                ("began", models.IntegerField()),
                ("ended", models.IntegerField()),
                ("met", models.IntegerField()),
            ],
        ),
        migrations.AddIndex(
            model_name="span",
            index=models.Index(
                condition=models.Q(("is_closed", False)), fields=["since"], name="span_since"
            ),
        ),
        migrations.AddConstraint(
            model_name="chartday",
            constraint=models.UniqueConstraint(
                fields=("tracker_bits", "branch", "day", "priority", "is_open"), name="chart_day"
            ),
        ),
        migrations.RunPython(lambda *_: count_afresh(), migrations.RunPython.noop),
    ]
