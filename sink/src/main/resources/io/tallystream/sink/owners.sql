-- Who made each table that has one of our names. Ours say so in their comment, which is created
-- with them. The view and Flyway's history can have no comment, and are known by their shape.
SELECT LOWER(t.table_name) AS name,
  CASE
    WHEN t.table_type = 'VIEW' THEN (
      SELECT :owner FROM information_schema.views v
      WHERE v.table_schema = DATABASE() AND v.table_name = 'daily_active'
        AND t.table_name = 'daily_active' AND v.view_definition LIKE '%tallystream_active%')
    WHEN t.table_name = 'tallystream_migrations' THEN (
      SELECT :owner FROM information_schema.columns c
      WHERE c.table_schema = DATABASE() AND c.table_name = 'tallystream_migrations'
        AND c.column_name = 'installed_rank')
    ELSE t.table_comment
  END AS owner
FROM information_schema.tables t
WHERE t.table_schema = DATABASE() AND t.table_name IN (<names>)
ORDER BY name
