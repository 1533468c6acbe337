import { connectAsync } from 'mqtt';
import { MINUTE, SECOND } from '../../domain/time.js';
import type { Platform } from '../../platform/platform.js';
import type { SimulatedCar } from '../car/index.js';
import type { TeslaSimulator } from '../tesla/index.js';

/** So that there is something to watch at any hour. */
export function sendOneOut(cars: readonly SimulatedCar[]): void {
  if (cars.some((car) => car.driving)) return;
  const car = cars.find(
    (car) => car.state !== 'offline' && car.place !== 'hotel' && car.place !== 'fastCharger',
  );
  car?.startDrive({ to: car.place === 'mall' ? 'park' : 'mall' });
}

/** Publishes what the cars stream to the broker, until the function it gives is called. */
export async function streamLive(
  sim: TeslaSimulator,
  { clock, config, log }: Pick<Platform, 'clock' | 'config' | 'log'>,
  mqttUrl: string,
  save: () => Promise<void>,
): Promise<() => Promise<void>> {
  const client = await connectAsync(mqttUrl);
  client.on('error', (err) => log.warn({ err }, 'The simulated cars cannot reach the broker'));
  sim.streamTo(async (signals) => {
    await Promise.all(
      signals.map(({ vin, field, value, ts }) =>
        client.publishAsync(
          `${config.FLEET_TELEMETRY_TOPIC_BASE}/${vin}/v/${field}`,
          JSON.stringify({ value, ts }),
          { qos: 1 },
        ),
      ),
    );
  });

  const stopping = new AbortController();
  let savedAt = clock.now();
  const tick = async (): Promise<void> => {
    await sim.advance();
    if (!stopping.signal.aborted && clock.now() - savedAt < MINUTE) return;
    savedAt = clock.now();
    sim.requests.length = 0;
    await save();
  };
  await tick();
  const running = (async (): Promise<void> => {
    do {
      await clock.sleep(SECOND, stopping.signal);
      await tick().catch((err: unknown) => log.error({ err }, 'The simulated cars could not stream'));
    } while (!stopping.signal.aborted);
  })();
  return async () => {
    stopping.abort();
    await running;
    await save();
    await client.endAsync();
  };
}
