-- A row for each training curve. A figure that was logged only once is not a curve.
SELECT
    coalesce(method, 'shared') AS family,
    stage,
    owner,
    phase,
    metric,
    list(curves.step ORDER BY curves.step) AS steps,
    list(value ORDER BY curves.step) AS points
FROM curves
JOIN stages USING (stage)
LEFT JOIN runs ON run = owner AND stages.step IN ('index', 'train')
LEFT JOIN entries USING (system)
GROUP BY family, stage, owner, phase, metric, stages.position
HAVING count(*) > 1
ORDER BY stages.position, min(line)
