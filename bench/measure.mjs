// Timing and printing for the benchmarks.

export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
}

/** Microseconds that one call of `work` takes. */
export function time(work) {
  const start = process.hrtime.bigint();
  work();
  return Number(process.hrtime.bigint() - start) / 1000;
}

/** The median of `rounds` calls of `sample`, after half as many to warm up. */
export function typical(rounds, sample) {
  const samples = Array.from({ length: Math.ceil(rounds * 1.5) }, sample);
  return median(samples.slice(-rounds));
}

export const percent = (part, whole) =>
  `${((100 * part) / whole).toFixed(part < whole / 20 ? 2 : 0)}%`;

export function printTable(title, rows) {
  const columns = Object.keys(rows[0]);
  const widths = columns.map((column) =>
    Math.max(column.length, ...rows.map((row) => `${row[column]}`.length)),
  );
  const line = (cells) => cells.map((cell, at) => `${cell}`.padStart(widths[at])).join("  ");
  console.log(
    ["", title, line(columns), ...rows.map((row) => line(Object.values(row)))].join("\n"),
  );
}
