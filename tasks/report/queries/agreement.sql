-- For each aspect, the values that each rewrite was given.
SELECT aspect, list(given ORDER BY item) AS units
FROM (
    SELECT aspect, item, list(rating) AS given
    FROM (UNPIVOT ratings ON style, content, fluency, consistency INTO NAME aspect VALUE rating)
    GROUP BY aspect, item
)
GROUP BY aspect
ORDER BY list_position(['style', 'content', 'fluency', 'consistency'], aspect)
