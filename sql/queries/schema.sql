-- One row per column of each view, then of each table.
WITH relations AS (
    SELECT 'view' AS kind, view_name AS relation, comment, view_oid AS position FROM duckdb_views() WHERE NOT internal AND NOT temporary
    UNION ALL
    SELECT 'table', table_name, comment, table_oid FROM duckdb_tables()
)
SELECT
    r.kind, r.relation, coalesce(r.comment, '') AS relation_comment,
    c.column_name AS column, c.data_type AS type, coalesce(c.comment, '') AS comment
FROM relations AS r
JOIN duckdb_columns() AS c ON c.table_name = r.relation AND c.database_name = current_database()
ORDER BY r.kind DESC, r.relation, c.column_index;
