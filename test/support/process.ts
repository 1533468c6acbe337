import { type SpawnOptions, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const VOLTRAIL = fileURLToPath(new URL('../../bin/voltrail.js', import.meta.url));

type Env = Record<string, string>;

export interface Outcome {
  /** Null when a signal ended the process. */
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Program {
  pid: number;
  exited: Promise<Outcome>;
  /** Everything printed so far, on both streams. */
  output(): string;
  /** The first whole line that matches. Rejects with the output if the program ends without one. */
  line(pattern: RegExp): Promise<string>;
  stop(signal?: NodeJS.Signals): Promise<Outcome>;
  kill(): Promise<Outcome>;
}

export interface VoltrailProcess extends Program {
  url: string;
  mqttUrl: string;
}

const leftovers = new Set<() => void>();
process.once('exit', () => {
  for (const clear of [...leftovers].reverse()) clear();
});
// vitest ends its workers with SIGTERM, which would skip the handler above.
process.once('SIGTERM', () => process.exit());

/** Runs `clear` when this process exits, unless the returned function is called first. */
export function atExit(clear: () => void): () => void {
  leftovers.add(clear);
  return () => leftovers.delete(clear);
}

export function launch(command: string, args: string[], options: SpawnOptions = {}): Program {
  const child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const forget = atExit(() => child.kill('SIGKILL'));
  const printed = { stdout: '', stderr: '' };
  const progress = new EventEmitter();
  let ended = false;

  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]?.setEncoding('utf8').on('data', (text) => {
      printed[stream] += text;
      progress.emit('change');
    });
  }
  child.on('error', (error) => {
    printed.stderr += `${error.message}\n`;
  });
  const exited = new Promise<Outcome>((resolve) => {
    child.on('close', (code) => {
      forget();
      ended = true;
      progress.emit('change');
      resolve({ code, ...printed });
    });
  });

  const output = () => printed.stdout + printed.stderr;
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => {
    child.kill(signal);
    return exited;
  };
  async function line(pattern: RegExp) {
    for (;;) {
      const lines = Object.values(printed).flatMap((text) => text.split('\n').slice(0, -1));
      const found = lines.find((text) => pattern.test(text));
      if (found !== undefined) return found;
      if (ended) throw new Error(`${command} ended before it printed ${pattern}:\n${output()}`);
      await once(progress, 'change');
    }
  }
  return { pid: child.pid ?? Number.NaN, exited, output, line, stop, kill: () => stop('SIGKILL') };
}

/** The settings that make a server announce its addresses to `whenReady`. */
export const ANNOUNCE = { LOG_FORMAT: 'json', LOG_LEVEL: 'info' };

export async function whenReady(program: Program): Promise<VoltrailProcess> {
  const { url, mqtt } = JSON.parse(await program.line(/"msg":"(Voltrail|The Voltrail demo) is ready"/));
  return { ...program, url, mqttUrl: mqtt };
}

/** Starts `voltrail ARGS` with only the given settings, in an empty folder, where it finds no `.env`. */
export function launchVoltrail(env: Env, args: string[] = []): Program {
  const cwd = mkdtempSync(join(tmpdir(), 'voltrail-cwd-'));
  const { PATH, SystemRoot, TMPDIR } = process.env;
  const program = launch(process.execPath, [VOLTRAIL, ...args], {
    cwd,
    env: { PATH, SystemRoot, TMPDIR, ...env },
  });
  void program.exited.then(() => rmSync(cwd, { recursive: true, force: true }));
  return program;
}

/** Starts a server and resolves once it is ready. */
export function spawnVoltrail(env: Env, args: string[] = []): Promise<VoltrailProcess> {
  return whenReady(launchVoltrail({ ...env, ...ANNOUNCE }, args));
}

/** Runs a command to its end. File arguments must be absolute. */
export function runVoltrail(env: Env, args: string[]): Promise<Outcome> {
  return launchVoltrail(env, args).exited;
}
