-- Systems that differ only in how many sentences they retrieve (TSST, Figure 3).
WITH varied AS (
    SELECT system, parent AS family FROM entries WHERE changed = ['k'] AND parent IS NOT NULL
),
listed AS (
    SELECT * FROM varied
    UNION
    SELECT family, family FROM varied
)
SELECT family, system, k, budget, seeds, map_from_entries(list((measure, struct_pack(value, low, high, spread)))) AS measures
FROM listed
JOIN entries USING (system)
JOIN estimates USING (system)
WHERE direction = 0
GROUP BY family, system, k, budget, seeds
ORDER BY family, k, system
