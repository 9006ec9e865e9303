// The embryos' cells or their times. Each embryo is one row, with a list for each cell.
// A list has the path, outcome, cycle, lifetime, signal, birth, and whether the birth was seen. What is not asked for is
// null or left off. An excluded cell's has its path alone.
// :param {embryos: ['WT-EMB01', 'WT-EMB02'], birth: true, lifetime: true, signal: false, lifetime_only: false}
UNWIND $embryos AS embryo
MATCH (c:Cell {embryo: embryo})
WHERE c.path IS NOT NULL
RETURN embryo, collect(CASE
  WHEN c.excluded <> false THEN [c.path]
  WHEN $lifetime_only THEN [c.path, c.outcome, c.cycle, c.lifetime]
  ELSE [c.path, c.outcome, c.cycle, CASE WHEN $lifetime THEN c.lifetime END, CASE WHEN $signal THEN c.signal_mean END,
        CASE WHEN $birth THEN c.birth END, $birth AND c.birth_seen]
  END) AS cells
