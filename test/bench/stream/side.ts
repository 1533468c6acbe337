import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { CARS } from '../ingest/fleet.js';
import { cpuMs, quiet, residentMb } from '../serving/usage.js';
import { FRAMES_PER_SECOND, type Sizes } from './frames.js';
import { type Server, startRole } from './servers.js';

export interface Load {
  /** Frames a second, or null for as fast as they are taken. */
  pace: number | null;
  sizes: Sizes;
}

export interface Round {
  framesPerSecond: number;
  /** From when a frame was due until its acknowledgement. */
  p99Ms: number;
  /** Microseconds of CPU for each frame. */
  cpu: { sender: number; server: number; database: number };
}

/** A process that uses this share of a core is taken to be at its limit. */
const BUSY = 0.85;

/** What held a round back, to judge by who was busy. */
export function limitOf({ framesPerSecond, cpu }: Round, pace: number | null): string {
  if (pace && framesPerSecond > pace * 0.95) return "the cars' pace";
  const cores = (micros: number) => (micros * framesPerSecond) / 1e6;
  if (cores(cpu.sender + cpu.server + cpu.database) > availableParallelism() * BUSY) return 'all cores';
  const [name, most] = Object.entries(cpu).reduce((one, other) => (other[1] > one[1] ? other : one));
  return cores(most) > BUSY ? `the ${name}'s CPU` : 'waiting: commits, or other programs';
}

async function settledMb({ pid, settle }: Server): Promise<number> {
  await settle();
  process.kill(pid, 'SIGUSR2');
  await quiet(pid);
  return residentMb(pid).now;
}

/** Connects the cars to a server. Each round then sends it the next stretch of their time. */
export async function connectSide(name: string, server: Server, certificates: string) {
  const cars = await startRole('cars', certificates, String(server.port));
  const before = await settledMb(server);
  await cars.call('connect');
  const kbPerConnection = (((await settledMb(server)) - before) * 1000) / CARS;
  const epochMs = Date.now();
  let from = 0;
  let sent = 0;

  async function usage(): Promise<Map<number, number>> {
    const pids = [cars.pid, server.pid, ...(await server.databasePids())];
    return new Map(pids.filter((pid) => existsSync(`/proc/${pid}`)).map((pid) => [pid, cpuMs(pid)]));
  }

  return {
    name,
    kbPerConnection,
    async round(seconds: number, { pace, sizes }: Load): Promise<Round> {
      await cars.call('prepare', [{ epochMs, from, seconds }, sizes]);
      sent += seconds * CARS * (sizes[0] + sizes[1]);
      from += seconds;
      const count = seconds * FRAMES_PER_SECOND;
      const began = await usage();
      const { ms, p99 } = await cars.call('send', pace);
      const cpu = { sender: 0, server: 0, database: 0 };
      for (const [pid, used] of await usage()) {
        const part = pid === cars.pid ? 'sender' : pid === server.pid ? 'server' : 'database';
        cpu[part] += ((used - (began.get(pid) ?? 0)) * 1000) / count;
      }
      await server.settle();
      return { framesPerSecond: (count * 1000) / ms, p99Ms: p99, cpu };
    },
    /** Checks that every signal is stored, and gives their number. */
    async finish(): Promise<number | null> {
      await cars.stop();
      const rows = await server.stop();
      if (rows !== null && rows !== sent) throw new Error(`${name} stored ${rows} of ${sent} signals.`);
      return rows;
    },
  };
}

export type Side = Awaited<ReturnType<typeof connectSide>>;
