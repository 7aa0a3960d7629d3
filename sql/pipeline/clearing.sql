-- One row per statement that drops something from the file, sparing only the tables in $kept.
WITH things AS (
    SELECT 1 AS turn, 'SCHEMA' AS kind, 'main' AS schema_name, schema_name AS name FROM duckdb_schemas() WHERE NOT internal AND schema_name <> 'main'
    UNION
    SELECT 2, if(function_type = 'macro', 'MACRO', 'MACRO TABLE'), schema_name, function_name FROM duckdb_functions() WHERE NOT internal
    UNION
    SELECT 2, 'VIEW', schema_name, view_name FROM duckdb_views() WHERE NOT internal
    UNION
    SELECT 2, 'INDEX', schema_name, index_name FROM duckdb_indexes()
    UNION
    SELECT 3, 'TABLE', schema_name, table_name FROM duckdb_tables() WHERE NOT list_contains($kept::VARCHAR[], table_name)
)
SELECT format('DROP {} "{}" CASCADE', kind, replace(name, '"', '""')) FROM things WHERE schema_name = 'main' ORDER BY turn, name;
