-- One row: the highest numbers that a family and an alternative family have ever had.
SELECT
    (SELECT coalesce(max(family[3:]::INTEGER), 0) FROM family_history) AS family,
    (SELECT coalesce(max(family[3:]::INTEGER), 0) FROM alternative_records) AS alternative;
