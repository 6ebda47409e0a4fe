-- A row for each training curve. A figure that was logged only once is not a curve.
SELECT
    coalesce(method, 'shared') AS family,
    stage,
    owner,
    phase,
    metric,
    list(step ORDER BY step) AS steps,
    list(value ORDER BY step) AS points
FROM curves
LEFT JOIN entries USING (system)
JOIN costs USING (stage)
GROUP BY family, stage, owner, phase, metric, costs.position
HAVING count(*) > 1
ORDER BY costs.position, min(line)
