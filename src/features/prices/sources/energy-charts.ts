import { z } from 'zod';
import { localDate } from '../../../domain/calendar.js';
import { DAY, HOUR, SECOND } from '../../../domain/time.js';
import { address, ask } from './ask.js';
import { inOrder, untilNextStart } from './intervals.js';
import type { PriceSource } from './source.js';

const label = 'Energy-Charts';

const AREAS = `AT BE BG CH CZ DE-LU DK1 DK2 EE ES FI FR GR HR HU IT-Calabria IT-Centre-North IT-Centre-South
  IT-North IT-Sardinia IT-Sicily IT-South LT LV ME NL NO1 NO2 NO3 NO4 NO5 PL PT RO RS SE1 SE2 SE3 SE4 SI SK`;

const Reply = z
  .object({
    license_info: z.string().nullish(),
    unix_seconds: z.array(z.int()),
    price: z.array(z.number().nullable()),
    unit: z.string().regex(/^EUR ?\/ ?MWh$/i),
  })
  .refine(({ unix_seconds, price }) => unix_seconds.length === price.length);

export const energyCharts: PriceSource = {
  label,
  areas: AREAS.split(/\s+/),
  needs: [],
  currencies: ['EUR'],
  retail: false,
  // It allows two requests a minute, so history comes in long pieces.
  longestSpan: 90 * DAY,
  pause: 35 * SECOND,
  every: HOUR,
  reach: null,

  async fetch(request) {
    const url = address(request.config.ENERGY_CHARTS_API_URL, '/price', {
      bzn: request.area ?? '',
      // Dates are the area's own, so these are the earliest and the latest that any area has.
      start: localDate(request.from, 'Europe/Lisbon'),
      end: localDate(request.to - 1, 'Europe/Helsinki'),
    });
    const reply = await ask(request, { label, url, reply: Reply.nullable(), meanings: { 404: () => null } });
    if (!reply) return { prices: [], notice: null };
    const points = reply.unix_seconds.map((seconds, index) => {
      const perMwh = reply.price[index] ?? null;
      return { from: seconds * SECOND, perKwh: perMwh === null ? null : perMwh / 1000 };
    });
    return {
      prices: inOrder(untilNextStart(points), request),
      notice: `Prices from Energy-Charts.info. ${reply.license_info ?? ''}`.trim(),
    };
  },
};
