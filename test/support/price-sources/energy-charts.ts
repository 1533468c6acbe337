import { addDays, localDate, startOfDay } from '../../../src/domain/calendar.js';
import { MINUTE, SECOND } from '../../../src/domain/time.js';
import type { Clock } from '../../../src/platform/clock.js';
import { CENTRAL_EUROPE, europeanIntervals, publishedUntil, scaled, startStandIn } from './stand-in.js';

const OPEN = 'AT BE CH CZ DE-LU DK1 DK2 FR HU NL NO2 PL SE4 SI'.split(' ');
const OTHER_ZONES: Record<string, string> = { FI: 'Europe/Helsinki', PT: 'Europe/Lisbon' };

export function startEnergyCharts(clock: Clock) {
  return startStandIn(
    clock,
    {},
    { calls: 2, within: MINUTE, header: 'retry-after' },
    ({ url, at }, market) => {
      if (url.pathname !== '/price') return { status: 404, body: { detail: 'Not Found' } };
      const area = url.searchParams.get('bzn') ?? 'DE-LU';
      const zone = OTHER_ZONES[area] ?? CENTRAL_EUROPE;
      const first = url.searchParams.get('start') ?? localDate(at, zone);
      const last = url.searchParams.get('end') ?? first;
      const intervals = europeanIntervals(
        Math.max(startOfDay(first, zone), market.since),
        Math.min(startOfDay(addDays(last, 1), zone), publishedUntil(at)),
      );
      if (intervals.length === 0) return { status: 404, body: 'no content available' };
      return {
        body: {
          license_info: OPEN.includes(area) ? 'CC BY 4.0' : 'For private and internal use only.',
          unix_seconds: intervals.map(({ start }) => start / SECOND),
          price: intervals
            .map(({ start }) => market.priceAt(start))
            .map((price) => price && scaled(price, 1000)),
          unit: 'EUR / MWh',
          deprecated: false,
        },
      };
    },
  );
}
