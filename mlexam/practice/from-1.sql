-- Takes a history from schema 1 to schema 2, with schema.sql run where it is named.

-- Without this, other tables' references would follow the renaming.
PRAGMA legacy_alter_table = ON;
ALTER TABLE round RENAME TO old_round;
ALTER TABLE answer RENAME TO old_answer;
{schema}
INSERT INTO round SELECT *, token, 'local' FROM old_round;
INSERT INTO answer SELECT *, 1 FROM old_answer;
DROP TABLE old_round;
DROP TABLE old_answer;
