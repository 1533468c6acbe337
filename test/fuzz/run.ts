import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { compileChild } from './compile-child.js';

export interface Options {
  seed: number;
  runs: number;
  /** Names of targets, with commas between them. */
  only: string | undefined;
  /** It only catches a hang: a loaded machine must not reach it. */
  hangSeconds: number;
}
export type Plan = Options & { path: string; after: number };
type Input = { name: string; index: number; position: number };
export type Progress = { started: Input } | { taken: boolean } | { fault: string };

export interface Report {
  counts: Record<string, { tried: number; taken: number }>;
  faults: string[];
}

const HEAP_MB = 512;

/** Runs one child until it ends, and gives the input that killed it, if one did. */
async function runChild(script: string, plan: Plan, { counts, faults }: Report): Promise<Input | undefined> {
  const child = spawn(process.execPath, [`--max-old-space-size=${HEAP_MB}`, script, JSON.stringify(plan)]);
  const closed = once(child, 'close');
  let stderr = '';
  child.stderr.on('data', (text) => {
    stderr += text;
  });
  let input: Input | undefined;
  let watchdog: NodeJS.Timeout | undefined;
  let count = { tried: 0, taken: 0 };
  const blame = ({ name, index, position }: Input, fault: string): void => {
    const kept = `${plan.path}-${position}`;
    faults.push(
      `${name}, seed ${plan.seed}, input ${index}${existsSync(kept) ? ` (${kept})` : ''}: ${fault}`,
    );
  };
  for await (const line of createInterface(child.stdout)) {
    const progress: Progress = JSON.parse(line);
    if ('started' in progress) {
      input = progress.started;
      watchdog = watchdog?.refresh() ?? setTimeout(() => child.kill('SIGKILL'), plan.hangSeconds * 1000);
      count = counts[input.name] ?? { tried: 0, taken: 0 };
      counts[input.name] = count;
      count.tried++;
    } else if ('fault' in progress) blame(input as Input, progress.fault);
    else if (progress.taken) count.taken++;
  }
  clearTimeout(watchdog);
  const [code] = await closed;
  if (code === 0) return undefined;
  if (!input) throw new Error(`The fuzzer did not start: ${stderr}`);
  blame(
    input,
    child.killed ? 'It hangs.' : (/^.*(FATAL|Error).*$/m.exec(stderr)?.[0] ?? `It died. ${stderr}`),
  );
  return input;
}

/** Tries every input in a child process, and goes on in a new one after a hang or a crash. */
export async function fuzz(options: Options): Promise<Report> {
  const folder = mkdtempSync(join(tmpdir(), 'voltrail-fuzz-'));
  const script = await compileChild(folder);
  const report: Report = { counts: {}, faults: [] };
  for (let after: number | undefined = 0; after !== undefined; ) {
    after = (await runChild(script, { ...options, path: join(folder, 'input'), after }, report))?.position;
  }
  if (report.faults.length === 0) rmSync(folder, { recursive: true });
  return report;
}

export function optionsFrom(env: NodeJS.ProcessEnv, runs: number): Options {
  const whole = (name: string, otherwise: number): number => {
    const value = Number(env[name] || otherwise);
    if (!Number.isSafeInteger(value) || value < 1) throw new Error(`${name} must be a whole number above 0.`);
    return value;
  };
  return {
    seed: whole('FUZZ_SEED', 1),
    runs: whole('FUZZ_RUNS', runs),
    only: env.FUZZ_ONLY,
    hangSeconds: whole('FUZZ_HANG_SECONDS', 90),
  };
}
