-- A row for each direction and system, best first, with its measures in a map.
WITH measured AS (
    SELECT
        direction,
        system,
        map_from_entries(list((measure, struct_pack(value, low, high, spread, is_best, p, is_within_spread)) ORDER BY measure)) AS measures,
        max(value) FILTER (measure = headline) AS score,
        max(p) FILTER (measure = headline) AS p,
        any_value(draws) FILTER (measure = headline) AS draws
    FROM estimates, settings
    GROUP BY direction, system
),
-- A run is charged in full for each shared network that it needs, for its pairs, and for the checker.
training AS (
    SELECT runs.run, sum(cpu_seconds) / 60 AS minutes
    FROM entries JOIN runs USING (system), costs
    WHERE task IN ('index', 'train') AND (owner = runs.weights OR list_contains(members, owner))
        OR task IN ('pretrain', 'teacher', 'pairs') AND list_contains(needs, owner)
        OR task = 'offers' AND list_contains(needs, 'pairs')
        OR task IN ('checker', 'teacher') AND owner = 'checker'
    GROUP BY runs.run
),
spent AS (
    SELECT
        system,
        avg(minutes ORDER BY place) AS minutes,
        avg(sentences_per_cpu_second ORDER BY place) AS speed,
        avg(teachers_share ORDER BY place) AS teachers_share
    FROM runs
    LEFT JOIN training USING (run)
    LEFT JOIN (FROM costs WHERE task = 'transfer') USING (system, run)
    GROUP BY system
)
SELECT
    label AS direction, direction AS direction_number, system, kind, method, parent, flags, budget, measures, p, minutes,
    learnt_from, speed, teachers_share, draws, seeds, sample,
    (SELECT count(*) FROM cases WHERE measured.direction = 0 OR style || ' → ' || target = label) AS sentences
FROM measured
JOIN entries USING (system)
JOIN directions USING (direction)
LEFT JOIN spent USING (system)
ORDER BY direction_number, score DESC NULLS LAST, entries.position
