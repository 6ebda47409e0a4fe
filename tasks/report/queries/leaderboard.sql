-- A row for each direction and system, best first, with its measures in a map.
WITH measured AS (
    SELECT
        direction,
        system,
        map_from_entries(list((measure, struct_pack(value, low, high, is_best, p)) ORDER BY measure)) AS measures,
        max(value) FILTER (measure = getvariable('headline')) AS headline,
        max(p) FILTER (measure = getvariable('headline')) AS p,
        any_value(draws) FILTER (measure = getvariable('headline')) AS draws
    FROM estimates
    GROUP BY direction, system
),
-- A system is charged in full for each shared network that it needs, for its pairs, and for the checker.
training AS (
    SELECT system, sum(cpu_seconds) / 60 AS minutes
    FROM entries, stages
    WHERE step IN ('index', 'train') AND (owner = weights OR list_contains(members, owner))
        OR step IN ('pretrain', 'teacher', 'pairs') AND list_contains(needs, owner)
        OR step = 'offers' AND list_contains(needs, 'pairs')
        OR step IN ('checker', 'teacher') AND owner = 'checker' AND kind = 'ours'
    GROUP BY system
)
SELECT
    label AS direction, direction AS direction_number, system, kind, method, parent, flags, budget, measures, p, minutes,
    learnt_from, sentences_per_cpu_second AS speed, teachers_share, draws
FROM measured
JOIN entries USING (system)
JOIN directions USING (direction)
LEFT JOIN training USING (system)
LEFT JOIN stages ON step = 'transfer' AND owner = system
ORDER BY direction_number, headline DESC NULLS LAST, entries.position
