-- Each system or variant that differs from another in its settings, under the one that it differs from.
WITH pairs AS (
    SELECT child.system, child.parent, child.changes, parent.position AS family, child.position
    FROM entries AS child
    JOIN entries AS parent ON child.parent = parent.system
    WHERE child.changed <> ['k']
),
listed AS (
    SELECT * FROM pairs
    UNION
    SELECT parent, NULL, NULL, family, -1 FROM pairs
)
SELECT
    system,
    listed.parent,
    listed.changes,
    budget,
    learnt_from,
    seeds,
    map_from_entries(list((measure, struct_pack(value, low, high, spread)))) AS measures,
    any_value(gain) FILTER (measure = headline AND listed.parent IS NOT NULL) AS gain,
    any_value(gain.p) FILTER (measure = headline AND listed.parent IS NOT NULL) AS p,
    any_value(is_gain_within_spread) FILTER (measure = headline) AS is_within_spread
FROM listed
JOIN entries USING (system)
JOIN estimates USING (system)
CROSS JOIN settings
WHERE direction = 0
GROUP BY system, listed.parent, listed.changes, budget, learnt_from, seeds, family, listed.position
ORDER BY family, listed.position
