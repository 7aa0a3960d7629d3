-- One row per column of each view, then of each table.
-- A file of an earlier format is read through temporary views, which have comments. A user's --table has none.
WITH listed AS (
    SELECT 'view' AS kind, view_name AS relation, comment, view_oid AS oid, temporary
    FROM duckdb_views()
    WHERE NOT internal AND (NOT temporary OR comment IS NOT NULL)
    UNION ALL
    SELECT 'table', table_name, comment, table_oid, temporary FROM duckdb_tables()
),
relations AS (
    SELECT * REPLACE (if(temporary AND relation IN (SELECT unnest(getvariable('overlaid_tables')::VARCHAR[])), 'table', kind) AS kind)
    FROM listed
    QUALIFY temporary = max(temporary) OVER (PARTITION BY relation)
)
SELECT
    r.kind, r.relation, coalesce(r.comment, '') AS relation_comment,
    c.column_name AS column, c.data_type AS type, coalesce(c.comment, '') AS comment
FROM relations AS r
JOIN duckdb_columns() AS c ON c.table_oid = r.oid AND c.table_name = r.relation
ORDER BY r.kind DESC, r.relation, c.column_index;
