import type { Services } from '../../platform/services.js';

/** The terminal of whoever typed the command, which may be another process's. */
export interface Output {
  print(line: string): void;
  warn(line: string): void;
}

/** A subcommand's work on the data. Its arguments are plain JSON and it resolves to the exit code. */
export type Task<Args> = (services: Services, args: Args, output: Output) => Promise<number>;
