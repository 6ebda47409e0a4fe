-- At most $most test cases, evenly spaced, each with every system's rewrite, in the order of $ranking.
-- Scores from before `usable` give the joint score's tests in place of its own.
WITH shown AS (
    SELECT * FROM cases
    WHERE "case"::BIGINT * $most % (SELECT count(*) FROM cases) < $most
)
SELECT
    shown."case" + 1 AS number,
    shown.source,
    shown.style || ' → ' || shown.target AS direction,
    shown."references",
    list(
        (
            system,
            scores.output,
            list_filter(
                [
                    if(styled, NULL, 'style'),
                    if(if(usable IS NULL, kept, meaning >= $passing), NULL, 'meaning'),
                    if(if(usable IS NULL, fluent, coalesce(fluency >= $passing, true)), NULL, 'fluency')
                ],
                lambda test: test IS NOT NULL
            ),
            coalesce(steps, []),
            coalesce(evidence, []),
            quality,
            status
        )
        ORDER BY list_position($ranking, system)
    ) AS rewrites
FROM shown
JOIN scores USING ("case")
JOIN entries USING (system)
LEFT JOIN (SELECT system, line AS "case", output, steps, evidence, quality, status FROM outputs) AS made USING (system, "case", output)
GROUP BY shown."case", shown.source, shown.style, shown.target, shown."references"
ORDER BY shown."case"
