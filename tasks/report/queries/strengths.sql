-- Style and content as `strength` rises (PTO, Figure 3).
SELECT system, parent, strength, accuracy, self_bleu, ref_bleu, multi_bleu
FROM strengths
JOIN entries USING (system)
ORDER BY position, strength
