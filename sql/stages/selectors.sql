-- One row per fold of a booster that was trained for this round.
SELECT booster FROM selectors WHERE round = $round AND name = $name ORDER BY fold;
