-- One row per note. Families could share a name: all but the first now have their id after it.
SELECT * REPLACE (
    if(row_number() OVER (PARTITION BY lower(name) ORDER BY family) > 1, name || ' (' || family || ')', name) AS name
)
FROM stored;
