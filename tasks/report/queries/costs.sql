-- What each stage cost, in the pipeline's order.
SELECT stage, cpu_seconds, peak_megabytes, sentences_per_cpu_second AS speed
FROM costs
WHERE cpu_seconds IS NOT NULL
ORDER BY position
