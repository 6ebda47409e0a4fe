-- How far each system can be trusted when it does not call its own rewrite `failed`.
SELECT
    system,
    100 * avg((status <> 'failed')::INT) AS answered,
    100 * avg(if(output = scores.source, coalesce(source_chance, chance), chance)) FILTER (status <> 'failed') AS passing
FROM outputs
JOIN scores USING (system, run, case_id, output)
WHERE run = system AND status IS NOT NULL
GROUP BY system
ORDER BY system
