-- Test cases, evenly spaced, each with every system's best attempt, in the leaderboard's order.
-- Scores from before `usable` give the joint score's tests in place of its own.
WITH shown AS (
    SELECT cases.* FROM cases, settings
    WHERE case_id::BIGINT * explorer_sentences % (SELECT count(*) FROM cases) < explorer_sentences
),
ranked AS (
    SELECT system, value FROM estimates, settings WHERE direction = 0 AND measure = headline
)
SELECT
    case_id + 1 AS number,
    shown.source,
    shown.style || ' → ' || shown.target AS direction,
    refs AS "references",
    list(
        (
            system,
            coalesce(scores.attempt, scores.output),
            -- Why the judges doubt it. Their three tests are of the output, which may not be the attempt.
            CASE
                WHEN chance >= pass_mark THEN []
                WHEN scores.attempt <> scores.output THEN ['doubted']
                ELSE coalesce(nullif(list_filter(
                    [
                        if(styled, NULL, 'style'),
                        if(if(usable IS NULL, kept, meaning >= pass_mark), NULL, 'meaning'),
                        if(if(usable IS NULL, fluent, coalesce(fluency >= pass_mark, true)), NULL, 'fluency')
                    ],
                    lambda test: test IS NOT NULL
                ), []), ['doubted'])
            END,
            if(headline = 'acceptable', chance, NULL),
            coalesce(steps, []),
            coalesce(evidence, []),
            quality,
            status
        )
        ORDER BY value DESC NULLS LAST, position
    ) AS rewrites
FROM shown
JOIN scores USING (case_id)
JOIN entries USING (system)
LEFT JOIN ranked USING (system)
LEFT JOIN outputs USING (system, run, case_id, output)
CROSS JOIN settings
WHERE run = system
GROUP BY case_id, shown.source, shown.style, shown.target, refs
ORDER BY case_id
