export interface BenchOptions {
  rounds: number;
  /** Multiplies the amount of work. */
  scale: number;
}

export type Benchmark = (options: BenchOptions) => Promise<void>;

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1);
  return middle.reduce((sum, value) => sum + value, 0) / middle.length;
}

export const whole = (value: number): string => Math.round(value).toLocaleString('en-US');

/** Prints Markdown, so that a result can be pasted into the docs. */
export function printTable(header: string[], rows: string[][]): void {
  const widths = header.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)),
  );
  const line = (cells: string[]) => `| ${cells.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join(' | ')} |`;
  console.log(`\n${[header, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n')}\n`);
}
