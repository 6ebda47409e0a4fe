-- What each cascade would give and cost at other values of `pass_below`, from its members' own rewrites.
WITH members AS (
    SELECT system AS whole, unnest(members) AS member, generate_subscripts(members, 1) AS place, len(members) AS last
    FROM entries
    WHERE system = weights
),
tried AS (
    SELECT
        whole, place, last, case_id, usable, twentieths / 20 AS pass_below, 1 / sentences_per_cpu_second AS seconds,
        if(output = source, coalesce(source_chance, chance), chance) AS given,
        if(output = source, 0, quality) AS merit,
        coalesce(max(merit) OVER earlier, -1) < pass_below AS is_asked
    FROM (SELECT whole, member AS run, place, last FROM members)
    JOIN outputs USING (run)
    JOIN scores USING (run, case_id, source, output)
    JOIN (FROM costs WHERE task = 'transfer') USING (run)
    CROSS JOIN (SELECT range AS twentieths FROM range(21))
    WINDOW earlier AS (PARTITION BY whole, case_id, twentieths ORDER BY place ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
),
chosen AS (
    SELECT
        whole, pass_below, first(usable ORDER BY merit DESC, place) FILTER (is_asked) AS usable,
        first(given ORDER BY merit DESC, place) FILTER (is_asked) AS given,
        sum(seconds) FILTER (is_asked) AS seconds, bool_or(is_asked AND place = last) AS reached_last
    FROM tried
    GROUP BY whole, pass_below, case_id
    HAVING count(*) = any_value(last)
)
SELECT
    whole AS system, pass_below, 100 * avg(given) AS acceptable, 100 * avg(usable::INT) AS usable,
    avg(seconds) AS seconds, 100 * avg(reached_last::INT) AS passed_on
FROM chosen
GROUP BY ALL
ORDER BY ALL
