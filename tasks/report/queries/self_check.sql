-- How far each system can be trusted when it does not call its own rewrite `failed`.
SELECT
    system,
    100 * avg((status <> 'failed')::INT) AS answered,
    100 * avg(if(headline = 'usable', usable, joint)::INT) FILTER (status <> 'failed') AS passing
FROM outputs
JOIN scores USING (system, run, case_id, output)
CROSS JOIN settings
WHERE run = system AND status IS NOT NULL
GROUP BY system
ORDER BY system
