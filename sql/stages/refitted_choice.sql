-- One row if the database was built with a reference.
SELECT booster FROM selectors WHERE name = 'choice';
