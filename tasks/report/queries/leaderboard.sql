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
-- Every method starts from the shared networks, so each is charged for them.
training AS (
    SELECT
        owner AS weights,
        (sum(cpu_seconds) + (SELECT coalesce(sum(cpu_seconds), 0) FROM stages WHERE step = 'pretrain')) / 60 AS minutes
    FROM stages
    WHERE step IN ('index', 'train')
    GROUP BY owner
)
SELECT
    label AS direction, direction AS direction_number, system, kind, method, parent, flags, budget, measures, p, minutes,
    sentences_per_cpu_second AS speed
FROM measured
JOIN entries USING (system)
JOIN directions USING (direction)
LEFT JOIN training USING (weights)
LEFT JOIN stages ON step = 'transfer' AND owner = system
ORDER BY direction_number, joint DESC, entries.position
