-- A row for each direction and system, best first, with its measures in a map.
WITH measured AS (
    SELECT
        direction,
        system,
        map_from_entries(list((measure, struct_pack(value, low, high, spread, is_best, p, is_within_spread)) ORDER BY measure)) AS measures,
        max(value) FILTER (measure = getvariable('headline')) AS headline,
        max(p) FILTER (measure = getvariable('headline')) AS p,
        any_value(draws) FILTER (measure = getvariable('headline')) AS draws
    FROM estimates
    GROUP BY direction, system
),
-- A run is charged in full for each shared network that it needs, for its pairs, and for the checker.
training AS (
    SELECT run, sum(cpu_seconds) / 60 AS minutes
    FROM entries JOIN runs USING (system), stages
    WHERE step IN ('index', 'train') AND (owner = runs.weights OR list_contains(members, owner))
        OR step IN ('pretrain', 'teacher', 'pairs') AND list_contains(needs, owner)
        OR step = 'offers' AND list_contains(needs, 'pairs')
        OR step IN ('checker', 'teacher') AND owner = 'checker'
    GROUP BY run
),
costs AS (
    SELECT
        system,
        avg(minutes ORDER BY place) AS minutes,
        avg(sentences_per_cpu_second ORDER BY place) AS speed,
        avg(teachers_share ORDER BY place) AS teachers_share
    FROM runs
    LEFT JOIN training USING (run)
    LEFT JOIN stages ON step = 'transfer' AND owner = run
    GROUP BY system
)
SELECT
    label AS direction, direction AS direction_number, system, kind, method, parent, flags, budget, measures, p, minutes,
    learnt_from, speed, teachers_share, draws, seeds
FROM measured
JOIN entries USING (system)
JOIN directions USING (direction)
LEFT JOIN costs USING (system)
ORDER BY direction_number, headline DESC NULLS LAST, entries.position
