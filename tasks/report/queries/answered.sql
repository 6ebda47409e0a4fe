-- For each least quality: how many inputs a system would answer, and how many of those answers are acceptable.
WITH rewrites AS (
    SELECT
        system, run, case_id, output, quality,
        -- Whether only its quality could fail it.
        status <> 'failed' OR output <> source AND quality < settings.min_quality AND NOT list_contains(problems, 'unfamiliar') AS is_offered
    FROM outputs, settings
    WHERE run = system AND quality IS NOT NULL
),
tried AS (
    SELECT
        system, position, usable, if(output = source, coalesce(source_chance, chance), chance) AS chance,
        step / 20 AS min_quality, is_offered AND quality >= step / 20 AS is_answered
    FROM rewrites
    JOIN scores USING (system, run, case_id, output)
    JOIN entries USING (system)
    CROSS JOIN range(20) AS steps(step)
)
SELECT
    system, min_quality, 100 * avg(is_answered::INT) AS answered,
    100 * avg(chance) FILTER (is_answered) AS acceptable, 100 * avg(usable::INT) FILTER (is_answered) AS usable
FROM tried
GROUP BY system, position, min_quality
HAVING count(*) FILTER (is_answered) >= 10
ORDER BY position, min_quality
