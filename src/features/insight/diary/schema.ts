import { z } from 'zod';
import { cursorPaging, Id, Measure, period, Timestamp } from '../../../platform/procedure/index.js';
import { Totals } from '../../history/index.js';
import { EnergyLedger } from '../ledger/schema.js';

export const DiaryInput = z.object({ vehicle_id: Id, ...cursorPaging(), ...period });
export type DiaryInput = z.infer<typeof DiaryInput>;

const Text = z.string().nullable();

export const DiaryEntry = z
  .object({
    kind: z
      .enum(['drive', 'charge', 'stay', 'update', 'gap'])
      .meta({ id: 'DiaryKind', description: 'What a vehicle did during a diary entry' }),
    record_id: Id.nullable().describe('Of the drive, charge or gap'),
    vehicle_id: Id,
    started_at: Timestamp,
    ended_at: Timestamp.nullable().describe('The start of the next entry. Null while it goes on'),
    duration_s: z.number(),
    continued: z
      .boolean()
      .describe('The rest of a record that another interrupted. Its figures are all in its first entry'),
    place: Text.describe('Where the car was. For a drive or gap, where it ended'),
    start_place: Text.describe('Where a drive or gap began'),
    latitude: Measure,
    longitude: Measure,
    distance_m: Measure,
    start_battery_level: Measure,
    end_battery_level: Measure,
    energy_wh: Measure.describe('Added by a charge, and otherwise used'),
    causes: EnergyLedger.pick({
      climate_wh: true,
      sentry_wh: true,
      standby_wh: true,
      exported_wh: true,
      unexplained_wh: true,
    })
      .meta({ id: 'StayCauses', description: 'What used the energy that a parked car lost' })
      .nullable()
      .describe("A stay's energy, split as in the energy ledger"),
    cost: Measure.describe(
      'What a charge cost, and otherwise the energy at the running mean price of what was in the battery. Null unless exactly one currency is involved',
    ),
    currency: Text,
    costs: Totals.shape.costs.describe('One amount for each currency. Empty if the cost is unknown'),
    inferred: z.boolean().describe('A charge that nobody saw'),
    version: Text.describe('What an update installed'),
  })
  .meta({
    id: 'DiaryEntry',
    description: "One stretch of a vehicle's day: a drive, charge, stay, gap or software update",
  });
export type DiaryEntry = z.infer<typeof DiaryEntry>;
