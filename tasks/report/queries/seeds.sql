-- Each run's own figures, for the systems and variants that have several.
SELECT run AS system, system AS owner, seed, map_from_entries(list((measure, by_run[run]) ORDER BY measure)) AS measures
FROM runs
JOIN entries USING (system)
JOIN estimates USING (system)
WHERE direction = 0 AND seeds > 1
GROUP BY run, runs.system, seed, place
ORDER BY place
