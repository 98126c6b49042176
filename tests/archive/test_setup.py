"""A new archive is made without the migrations, and must be what they would have made."""

import json

from tests.support.installation import Installation

SCHEMA = """
import json
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

looking, cursor = connection.introspection, connection.cursor()
indexes = {
    "sqlite": "SELECT sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL",
    "postgresql": "SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'",
}
cursor.execute(indexes[connection.vendor])
schema = {"indexes": sorted(cursor.fetchall())}
schema["applied"] = sorted(MigrationRecorder(connection).applied_migrations())
for table in looking.table_names():
    columns = looking.get_table_description(cursor, table)
    rules = looking.get_constraints(cursor, table).values()
    schema[table] = sorted(repr((c.name, c.type_code, c.null_ok, c.default)) for c in columns)
    schema[table] += sorted(repr(sorted(rule.items())) for rule in rules)
print(json.dumps(schema))
"""


def test_a_new_archive_has_the_tables_of_a_migrated_one(tmp_path):
    schemas = []
    for first_command in ("doctor", "migrate"):
        with Installation(tmp_path / first_command) as installation:
            installation.run(first_command, check=False)
            schemas.append(json.loads(installation.run("shell", "-v0", "-c", SCHEMA).stdout))
    assert "archive_bug" in schemas[0] and schemas[0] == schemas[1]
