// What a process has used, as Linux tells it.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const TICK_MS = 10;
const QUIET_MS = 1_000;
const QUIET_SHARE = 0.05;

export function cpuMs(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const [user, system] = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .slice(11);
  return (Number(user) + Number(system)) * TICK_MS;
}

export function residentMb(pid: number): { now: number; peak: number } {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const read = (name: string) => (Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)?.[1]) * 1024) / 1e6;
  return { now: read('VmRSS'), peak: read('VmHWM') };
}

/** Resolves once the process has done the work that it had put off. */
export async function quiet(pid: number): Promise<void> {
  for (;;) {
    const before = cpuMs(pid);
    await sleep(QUIET_MS);
    if (cpuMs(pid) - before <= QUIET_MS * QUIET_SHARE) return;
  }
}
