import { fileURLToPath } from 'node:url';
import autocannon from 'autocannon';
import { launch, spawnVoltrail } from '../../support/process.js';
import { type Benchmark, median, printTable, whole } from '../report.js';
import { storeCars } from '../serving/cars.js';
import { call } from '../serving/client.js';
import { spread } from '../serving/figures.js';
import { embeddedInstall } from '../serving/stack.js';
import { cpuMs } from '../serving/usage.js';

const PLAIN = fileURLToPath(new URL('./plain.js', import.meta.url));
const SECONDS = 8;
/** A count and not a time, so that a slow machine is measured with compiled code too. */
const WARM_UP_REQUESTS = 10_000;
const CONNECTIONS = 50;
/** On, and out of reach. */
const RATE_LIMIT_PER_MIN = '100000000';

type Extent = { duration: number } | { amount: number };

async function load({ url, pid }: { url: string; pid: number }, path: string, extent: Extent) {
  const before = cpuMs(pid);
  const result = await autocannon({ url: `${url}/api/v1${path}`, connections: CONNECTIONS, ...extent });
  const failed = result.errors + result.non2xx;
  if (failed > 0) throw new Error(`${failed} requests to ${url} failed.`);
  return { rate: result['2xx'] / result.duration, cpuMicros: ((cpuMs(pid) - before) * 1000) / result['2xx'] };
}

export const run: Benchmark = async ({ rounds, scale }) => {
  const voltrail = await spawnVoltrail({ ...embeddedInstall(), RATE_LIMIT_PER_MIN });
  const [id] = await storeCars(voltrail, 1, 1);
  const path = `/vehicles/${id}/live`;
  const body = await call<{ signals: object }>(voltrail, path);
  const text = JSON.stringify(body);
  console.log(
    `Live state: ${Object.keys(body.signals).length} fields, ${whole(text.length)} bytes, ${CONNECTIONS} connections`,
  );

  const plain = launch(process.execPath, [PLAIN, text]);
  const contenders = [
    { name: 'Plain Fastify route', pid: plain.pid, url: await plain.line(/^http:/) },
    { name: 'Voltrail', pid: voltrail.pid, url: voltrail.url },
  ].map((server) => ({ ...server, rates: [] as number[], costs: [] as number[] }));
  try {
    for (const server of contenders) await load(server, path, { amount: WARM_UP_REQUESTS });
    for (let round = 1; round <= rounds; round++) {
      for (const server of contenders) {
        const { rate, cpuMicros } = await load(server, path, { duration: Math.ceil(SECONDS * scale) });
        server.rates.push(rate);
        server.costs.push(cpuMicros);
      }
    }
  } finally {
    await Promise.all([voltrail.stop(), plain.stop()]);
  }
  // The load generator can hold the faster server back, which flatters the first ratio but not the second.
  const [reference] = contenders;
  printTable(
    [
      'Server',
      `Requests/s, median of ${rounds}`,
      'Range',
      'Of the reference',
      'CPU µs a request',
      'Range',
      'By CPU',
    ],
    contenders.map(({ name, rates, costs }) => [
      name,
      ...spread(rates),
      (median(rates) / median(reference?.rates ?? [])).toFixed(2),
      ...spread(costs),
      (median(reference?.costs ?? []) / median(costs)).toFixed(2),
    ]),
  );
};
