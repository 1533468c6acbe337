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

/** Lets the cars live in real time, until the function it gives is called. */
export async function streamLive(
  sim: TeslaSimulator,
  { clock, log }: Pick<Platform, 'clock' | 'log'>,
  save: () => Promise<void>,
): Promise<() => Promise<void>> {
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
  };
}
