-- Links join families that exist.
SELECT family
FROM (SELECT unnest([family, other_family]) AS family FROM link_records)
ANTI JOIN family_records USING (family)
ANTI JOIN alternative_records USING (family);
