-- A row for each direction and system, best first, with its measures in a map.
WITH measured AS (
    SELECT
        direction,
        system,
        map_from_entries(list((measure, struct_pack(value, low, high, is_best, p)) ORDER BY measure)) AS measures,
        max(value) FILTER (measure = 'joint') AS joint,
        max(p) FILTER (measure = 'joint') AS p
    FROM estimates
    GROUP BY direction, system
),
-- A system is charged in full for each shared network that it needs.
training AS (
    SELECT system, sum(cpu_seconds) / 60 AS minutes
    FROM entries, stages
    WHERE step IN ('index', 'train') AND owner = weights OR step = 'pretrain' AND list_contains(needs, owner)
    GROUP BY system
)
SELECT
    label AS direction, direction AS direction_number, system, kind, method, parent, flags, budget, measures, p, minutes,
    sentences_per_cpu_second AS speed
FROM measured
JOIN entries USING (system)
JOIN directions USING (direction)
LEFT JOIN training USING (system)
LEFT JOIN stages ON step = 'transfer' AND owner = system
ORDER BY direction_number, joint DESC, entries.position
