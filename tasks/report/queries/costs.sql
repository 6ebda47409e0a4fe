SELECT stage, cpu_seconds, peak_megabytes, sentences_per_cpu_second AS speed
FROM stages
WHERE cpu_seconds IS NOT NULL
ORDER BY position
