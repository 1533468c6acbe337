import { get, type IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { VoltrailProcess } from '../../support/process.js';

const POLL_MS = 50;
const STALL_MS = 60_000;

export async function call<Reply>({ url }: VoltrailProcess, path: string, body?: object): Promise<Reply> {
  const post = body && { method: 'POST', body: JSON.stringify(body) };
  const response = await fetch(`${url}/api/v1${path}`, post);
  if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
  return (await response.json()) as Reply;
}

/** Resolves once the stream has begun. Nothing is read from it until the caller does so. */
export function openStream({ url }: VoltrailProcess, path: string): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    get(`${url}/api/v1${path}`, { agent: false }, (response) =>
      response.statusCode === 200
        ? resolve(response)
        : reject(new Error(`${path} answered ${response.statusCode}.`)),
    ).on('error', reject);
  });
}

/** Waits until a count has reached its goal, and fails when it stops growing. */
export async function reach(goal: number, count: () => number | Promise<number>): Promise<void> {
  let last = { seen: 0, at: performance.now() };
  for (let seen = await count(); seen < goal; seen = await count()) {
    if (seen > last.seen) last = { seen, at: performance.now() };
    if (performance.now() - last.at > STALL_MS) throw new Error(`Stalled at ${seen} of ${goal}.`);
    await sleep(POLL_MS);
  }
}

/** The number of messages that this process has committed. */
export async function committed({ url }: VoltrailProcess): Promise<number> {
  const metrics = await (await fetch(`${url}/metrics`)).text();
  return Number(
    /^service_mqtt_telemetry_event_time_total\{outcome="source"\} (\S+)/m.exec(metrics)?.[1] ?? 0,
  );
}
