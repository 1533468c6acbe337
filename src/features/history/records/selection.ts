import { z } from 'zod';
import {
  Id,
  type ListOrder,
  listOrder,
  type PageInput,
  type Period,
  TimeInput,
} from '../../../platform/procedure/index.js';
import { logbookFilter } from '../logbook/schema.js';
import { ChargingSession, type Kind } from '../timeline/schema.js';

const Text = z.string().trim().max(200).optional();
const PlaceName = (what: string) => Text.describe(`${what}: its whole name, in any case, accents or none`);
const least = (what: string) => z.number().optional().describe(`Least ${what}, inclusive`);
const most = (what: string) => z.number().optional().describe(`Most ${what}, inclusive`);

const amounts = (energy: string) => ({
  min_duration_s: least('duration'),
  max_duration_s: most('duration'),
  min_energy_wh: least(energy),
  max_energy_wh: most(energy),
});

const order = z
  .enum(['asc', 'desc'])
  .meta({ id: 'SortOrder', description: 'Ascending or descending' })
  .default('desc')
  .describe('Unknown values come last either way');

const ofLists = {
  finished: z.boolean().optional().describe('Only those that have ended, or with false those that go on'),
  ended_by: TimeInput.optional().describe('Latest end, inclusive'),
  place_contains: Text.describe("A part of a place's name. Case and accents are ignored"),
};

export const driveFilter = {
  ...logbookFilter,
  place: PlaceName('Where it began or ended'),
  start_place: PlaceName('Where it began'),
  end_place: PlaceName('Where it ended'),
  geofence_id: Id.optional().describe('Only drives that began or ended within this geofence'),
  min_distance_m: least('distance'),
  max_distance_m: most('distance'),
  ...amounts('energy used'),
  q: Text.describe('Words that must all occur in its notes, tags or places. Case and accents are ignored'),
};

export const driveSelection = {
  ...driveFilter,
  ...ofLists,
  sort: z
    .enum(['started_at', 'distance_m', 'duration_s', 'energy_used_wh', 'max_speed_mps', 'avg_speed_mps'])
    .meta({ id: 'DriveSort', description: 'A field that drives can be sorted by' })
    .default('started_at'),
  order,
};

export const chargeFilter = {
  place: PlaceName('Where it took place'),
  geofence_id: Id.optional().describe('Only sessions within this geofence'),
  charger_type: ChargingSession.shape.charger_type.unwrap().optional(),
  min_cost: least('cost, in its own currency'),
  max_cost: most('cost, in its own currency'),
  currency: Text.describe('Only sessions priced in this currency, such as EUR'),
  ...amounts('energy added'),
  q: Text.describe('Words that must all occur in its place or billed site. Case and accents are ignored'),
};

export const chargeSelection = {
  ...chargeFilter,
  ...ofLists,
  sort: z
    .enum(['started_at', 'cost', 'duration_s', 'energy_added_wh', 'max_power_w'])
    .meta({ id: 'ChargingSessionSort', description: 'A field that charging sessions can be sorted by' })
    .default('started_at'),
  order,
};

type OfDrives = z.infer<z.ZodObject<typeof driveSelection>>;
type OfCharges = z.infer<z.ZodObject<typeof chargeSelection>>;
type Sorting = Partial<Pick<OfDrives | OfCharges, 'sort' | 'order'>>;

export type RecordFilter = Period & Omit<OfDrives, keyof Sorting> & Omit<OfCharges, keyof Sorting>;
export type RecordQuery = RecordFilter & Sorting & PageInput & { vehicle_id?: number | undefined };

export function recordOrder(kind: Kind, { sort = 'started_at', order = 'desc' }: Sorting = {}): ListOrder {
  const first = sort === 'started_at' ? {} : { [sort]: `number? ${order}` as const };
  return listOrder(kind, { ...first, started_at: `time ${order}`, id: `int ${order}` });
}
