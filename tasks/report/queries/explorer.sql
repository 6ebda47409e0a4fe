-- At most $most test cases, evenly spaced, each with every system's rewrite.
WITH shown AS (
    SELECT * FROM cases
    WHERE "case"::BIGINT * $most % (SELECT count(*) FROM cases) < $most
)
SELECT
    shown.source,
    shown.style,
    shown.target,
    shown."references",
    list(
        (
            system,
            scores.output,
            list_filter([if(styled, NULL, 'style'), if(fluent, NULL, 'fluent'), if(kept, NULL, 'kept')], lambda test: test IS NOT NULL),
            coalesce(steps, []),
            coalesce(evidence, [])
        )
        ORDER BY position
    ) AS rewrites
FROM shown
JOIN scores USING ("case")
JOIN entries USING (system)
LEFT JOIN (SELECT system, line AS "case", output, steps, evidence FROM outputs) AS made USING (system, "case", output)
GROUP BY shown."case", shown.source, shown.style, shown.target, shown."references"
ORDER BY shown."case"
