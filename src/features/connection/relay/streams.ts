import { type Micros, SECOND } from '../../../domain/time.js';
import { resync } from '../../../platform/bus/index.js';
import type { RecurringJob } from '../../../platform/scheduler.js';
import { accessChanged } from '../../accounts/index.js';
import { linksChanged } from '../link/links.js';
import type { Needs } from '../needs.js';
import { RELAYS } from './relays.js';
import { type ReaderNeeds, StreamReader, type Subscription } from './teslemetry/reader.js';

type StreamsNeeds = ReaderNeeds & Needs<'bus' | 'settings'>;

interface Reading {
  revision: string;
  ending: AbortController;
  ended: Promise<void>;
}

/** How soon a suspension is noticed, and another replica takes over. */
const REVIEW: Micros = 30 * SECOND;
/** A sync publishes `accessChanged`. */
const CHANGES = [linksChanged, accessChanged, resync];

/** A car that several accounts have is read through one: the link that its calls use. */
async function subscriptions({ tesla, settings }: StreamsNeeds): Promise<Subscription[]> {
  const links = (await tesla.links.throughRelays()).filter(({ relay }) => relay && RELAYS[relay].streams);
  if (links.length === 0 || (await settings.install()).suspended) return [];
  const cars = await tesla.linkedVehicles();
  return links
    .map(({ owner_id: userId, revision }) => {
      const vins = cars.filter((car) => car.userId === userId).map(({ vin }) => vin);
      return { userId, revision, vins };
    })
    .filter(({ vins }) => vins.length > 0);
}

/** Holds a reader for each subscription, for as long as there is one. */
async function readAll(needs: StreamsNeeds, stop: AbortSignal): Promise<void> {
  const readers = new Map<string, Reading>();

  async function keepOnly(wanted: Subscription[]): Promise<void> {
    const byKey = new Map(wanted.map((subscription) => [JSON.stringify(subscription), subscription]));
    const unwanted = [...readers].filter(([key]) => !byKey.has(key));
    for (const [key, { ending }] of unwanted) {
      ending.abort();
      readers.delete(key);
    }
    await Promise.all(unwanted.map(([, { ended }]) => ended));
    // After a stop, the state is the next replica's to tell.
    if (!stop.aborted)
      for (const [, { revision }] of unwanted) await needs.tesla.links.noteStream(revision, null);
    for (const [key, subscription] of byKey) {
      if (readers.has(key)) continue;
      const ending = new AbortController();
      const ended = new StreamReader(needs, subscription).run(ending.signal);
      readers.set(key, { revision: subscription.revision, ending, ended });
    }
  }

  let pause = new AbortController();
  const endPause = (): void => pause.abort();
  const unsubscribes = CHANGES.map((topic) => needs.bus.subscribe(topic, endPause));
  stop.addEventListener('abort', endPause);
  try {
    while (!stop.aborted) {
      pause = new AbortController();
      await keepOnly(await subscriptions(needs));
      if (readers.size === 0) return;
      await needs.clock.sleep(REVIEW, pause.signal);
    }
  } finally {
    stop.removeEventListener('abort', endPause);
    for (const unsubscribe of unsubscribes) unsubscribe();
    await keepOnly([]);
  }
}

/** The replica that runs this job reads every relay's stream. */
export function relayStreams(needs: StreamsNeeds): RecurringJob {
  return {
    name: 'relay-streams',
    every: REVIEW,
    exclusive: true,
    wakeOn: CHANGES,
    run: (stop) => readAll(needs, stop),
  };
}
