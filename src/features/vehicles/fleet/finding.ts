import { z } from 'zod';
import {
  type Caller,
  type Direction,
  Id,
  type KeySpec,
  listOrder,
  type PageContext,
  type PageInput,
  slicePage,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { fleetFilter } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import { reasonsAt } from './attention.js';
import { liesIn } from './clusters.js';
import { fitsLabels, LabelFilter } from './labels.js';
import type { Listed, Roster } from './roster.js';
import { AccessLevel, ATTENTION_REASONS, CurrentState, type Vehicle } from './schema.js';
import { ranking } from './search.js';

const Latitude = z.number().min(-90).max(90).optional();
const Longitude = z.number().min(-180).max(180).optional();

export const VehicleFilter = z.object({
  ...fleetFilter,
  label: LabelFilter.optional(),
  ids: z.array(Id).max(500).optional().describe('Only these. One that you may not see is left out'),
  q: z
    .string()
    .max(200)
    .optional()
    .describe(
      'Finds by name, by the value of a label, by the end of the VIN or by model, ignoring case and accents',
    ),
  state: CurrentState.optional(),
  attention: z
    .enum(['any', ...ATTENTION_REASONS])
    .meta({ id: 'AttentionFilter', description: 'One reason for attention, or any' })
    .optional()
    .describe('Only vehicles that need attention, for any reason or for this one'),
  south: Latitude.describe('With `west`, `north` and `east`: only vehicles within these edges'),
  west: Longitude.describe('Greater than `east` across the date line'),
  north: Latitude,
  east: Longitude,
  min_level: AccessLevel.optional().describe('Only vehicles that you are at least this to'),
});
type VehicleFilter = z.infer<typeof VehicleFilter>;

export const VehicleSort = z.object({
  sort: z
    .enum(['id', 'name', 'battery_level', 'range_m', 'odometer_m', 'last_seen_at'])
    .optional()
    .describe('Without it, by id, or with `q` the best match first. Unknown values come last'),
  order: z.enum(['asc', 'desc']).optional().describe('`asc` unless given'),
});
type VehicleSort = z.infer<typeof VehicleSort>;

interface Found {
  listed: Listed;
  rank: number;
}

/** Searches, filters and sorts the vehicles that a caller sees. */
export class Finder {
  constructor(
    private readonly needs: Needs<'clock' | 'directory'>,
    private readonly roster: Roster,
  ) {}

  async find(caller: Caller, filter: VehicleFilter): Promise<Found[]> {
    const { label, ids, q, state, attention, min_level } = filter;
    const visible = visibleVehicleIds(caller, filter.vehicle_id);
    const named = ids && new Set(ids);
    const all = await this.roster.of(
      named ? (visible?.filter((id) => named.has(id)) ?? [...named]) : visible,
    );
    const rankOf = q?.trim() ? ranking(q) : () => 0;
    const now = this.needs.clock.now();
    const hasArea = [filter.south, filter.west, filter.north, filter.east].some((edge) => edge !== undefined);
    const found: Found[] = [];
    for (const listed of all) {
      const { car, text, concerns } = listed;
      if (state && car.state !== state) continue;
      if (hasArea && !liesIn(filter, car)) continue;
      if (label !== undefined && !fitsLabels(car.labels, label)) continue;
      if (attention && !reasonsAt(concerns, now).some((one) => attention === 'any' || attention === one))
        continue;
      const rank = rankOf(text);
      if (rank === null) continue;
      if (!min_level || (await this.needs.directory.may(caller, car.id, min_level)))
        found.push({ listed, rank });
    }
    return found;
  }

  async page(
    ctx: PageContext & { caller: Caller },
    input: VehicleFilter & VehicleSort & PageInput,
  ): Promise<Vehicle[]> {
    const { sort = input.q?.trim() ? 'match' : 'id', order = 'asc' } = input;
    const rows = (await this.find(ctx.caller, input)).map(({ listed: { car, name }, rank }) => ({
      car,
      id: car.id,
      name,
      value: sort === 'match' ? rank : sort === 'name' ? null : car[sort],
    }));
    const page = await slicePage(ctx, listOrder(`vehicles by ${sort}`, keysOf(sort, order)), input, rows);
    return page.map(({ car }) => car);
  }
}

function keysOf(
  sort: VehicleSort['sort'] | 'match',
  order: Direction,
): Record<'value' | 'name' | 'id', KeySpec> {
  return {
    // Timestamps of one form sort as text, which is much quicker.
    value: `${sort === 'last_seen_at' ? 'text' : 'number'}? ${order}`,
    name: `text ${sort === 'name' ? order : 'asc'}`,
    id: 'int asc',
  };
}
