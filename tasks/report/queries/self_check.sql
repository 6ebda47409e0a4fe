-- How far $system can be trusted when it does not call its own rewrite `failed`.
SELECT
    100 * avg((status <> 'failed')::INT) AS answered,
    100 * avg(if(getvariable('headline') = 'usable', usable, joint)::INT) FILTER (status <> 'failed') AS passing
FROM (SELECT system, line AS "case", output, status FROM outputs)
JOIN scores USING (system, "case", output)
WHERE system = $system
