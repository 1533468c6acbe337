import { z } from 'zod';
import type { Config } from '../../../platform/config/index.js';
import { outbound } from '../../../platform/outbound.js';

/** Ten years, so that imported drives have a price too. */
const WEEKS = 520;
const Reply = z.object({ response: z.object({ data: z.array(z.unknown()) }) });
const Week = z.object({ period: z.iso.date(), value: z.coerce.number().positive() });
export type Week = z.infer<typeof Week>;

function parseWeeks(text: string): Week[] {
  try {
    return Reply.parse(JSON.parse(text)).response.data.flatMap((row) => Week.safeParse(row).data ?? []);
  } catch {
    return [];
  }
}

/** Weekly dollars per US gallon. No error quotes the reply, which repeats the key. */
export async function fetchWeeks(config: Config, key: string, signal?: AbortSignal): Promise<Week[]> {
  const url = new URL('/v2/petroleum/pri/gnd/data/', config.EIA_BASE_URL);
  url.search = new URLSearchParams({
    api_key: key,
    frequency: 'weekly',
    'data[0]': 'value',
    'facets[series][]': config.EIA_SERIES,
    'sort[0][column]': 'period',
    'sort[0][direction]': 'desc',
    length: String(WEEKS),
  }).toString();
  const reply = await outbound(url, { allowPrivate: true, timeoutMs: 20_000, signal });
  if (!reply.ok) throw new Error(`EIA answered with status ${reply.status}.`);
  const weeks = parseWeeks(reply.text);
  if (weeks.length === 0) throw new Error('The reply from EIA holds no price.');
  return weeks;
}
