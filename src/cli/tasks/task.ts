/** The terminal of whoever typed the command, which may be another process's. */
export interface Output {
  print(line: string): void;
  warn(line: string): void;
  /** The share of the labelled work that is done, from 0 to 1. Call it as often as you like. */
  progress(label: string, fraction: number): void;
}

/** A subcommand's work on the data. Its arguments are plain JSON and it resolves to the exit code. */
export type Task<Needs, Args> = (needs: Needs, args: Args, output: Output) => Promise<number>;
