-- People's ratings of each system. A rewrite that the system no longer gives is counted, and left out of the means.
WITH by_item AS (
    SELECT
        item,
        avg(style) AS style,
        avg(content) AS content,
        avg(fluency) AS fluency,
        avg(consistency) AS consistency,
        -- PTO, section 5.2: a success has 4 or 5 for each of the three.
        100 * avg((least(style, content, fluency) >= 4)::INTEGER) FILTER (style + content + fluency IS NOT NULL) AS success
    FROM ratings
    GROUP BY item
),
rated AS (
    SELECT by_item.*, system, given.system IS NOT NULL AS is_current
    FROM by_item
    JOIN rating_key USING (item)
    LEFT JOIN (SELECT DISTINCT system, source, target, output FROM scores WHERE run = system) AS given USING (system, source, target, output)
)
SELECT
    system,
    count(*) FILTER (is_current) AS rewrites,
    nullif(count(*) FILTER (NOT is_current), 0) AS outdated,
    avg(COLUMNS('^(style|content|fluency|consistency|success)$')) FILTER (is_current)
FROM rated
JOIN entries USING (system)
GROUP BY system, position
ORDER BY position
