-- Each event. Scores can be compared within a `period`, which ends where the judges or the test rows change.
-- An older history recorded neither, so there each event has a period of its own.
WITH scored AS (
    SELECT
        event,
        CASE
            WHEN row_number() OVER earlier = 1 THEN NULL
            WHEN judges IS NULL OR lag(judges) OVER earlier IS NULL THEN 'not known'
            ELSE nullif(concat_ws(
                ' and ',
                CASE WHEN judges != lag(judges) OVER earlier THEN 'judges' END,
                CASE WHEN test_rows != lag(test_rows) OVER earlier THEN 'test rows' END
            ), '')
        END AS changed
    FROM releases
    WHERE measures IS NOT NULL
    WINDOW earlier AS (ORDER BY event)
)
SELECT
    time,
    strftime(time, '%Y-%m-%d %H:%M') AS date,
    action,
    release,
    previous,
    system,
    acceptable,
    usable,
    joint,
    live_measures['acceptable'] AS live_acceptable,
    live_measures['usable'] AS live_usable,
    sentences,
    left(data_hash, 8) AS data,
    left(commit, 7) AS commit,
    changed,
    count(changed) OVER (ORDER BY event) AS period,
    concat_ws('; ', nullif(array_to_string(reasons, '; '), ''), damage, nullif(array_to_string(notes, ' '), '')) AS remarks
FROM releases LEFT JOIN scored USING (event)
ORDER BY event
