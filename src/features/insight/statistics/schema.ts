import { z } from 'zod';
import { DateInput, Measure, Timestamp, TimeZone } from '../../../platform/procedure/index.js';
import { fleetFilter } from '../../accounts/index.js';
import { ChargingSession, Drive, Totals } from '../../history/index.js';
import { Figures } from '../ledger/schema.js';

/** A ledger reads each car's signals, which takes too long for a large fleet. */
export const MAX_LEDGER_VEHICLES = 25;

const Length = z
  .enum(['week', 'month', 'year'])
  .meta({ id: 'StatisticsLength', description: 'A calendar week from Monday, a month or a year' });

export const StatisticsInput = z.object({
  ...fleetFilter,
  by: Length.default('month'),
  date: DateInput.optional().describe('Any day of the week, month or year. By default today'),
  timezone: TimeZone.optional().describe("By default the user's"),
});
export type StatisticsInput = z.infer<typeof StatisticsInput>;

const charged = Totals.pick({ charge_count: true, energy_added_wh: true });

const Price = charged
  .extend({
    currency: z.string(),
    amount: z.number(),
    cost_per_kwh: Measure.describe('Per kWh added to the battery'),
    cost_per_100km: Measure.describe(
      '`amount` over the share of the distance that these charges have of all energy added',
    ),
  })
  .meta({
    id: 'ChargingPrice',
    description: 'What charging cost in one currency, over the charges whose cost and energy are known',
  });

export const Statistics = Totals.extend({
  by: Length,
  start_date: z.string().describe('The first day, as YYYY-MM-DD'),
  end_date: z.string().describe('The last day'),
  timezone: z.string(),
  from: Timestamp,
  to: Timestamp.describe('Exclusive'),
  periods: z
    .array(
      Totals.extend({ date: z.string().describe('Its first day, as YYYY-MM-DD') }).meta({
        id: 'StatisticsPeriod',
        description: 'The totals of one day or month',
      }),
    )
    .describe('Every day of a week or month, or every month of a year, oldest first'),
  prices: z.array(Price),
  chargers: z.array(
    charged
      .extend({ charger_type: ChargingSession.shape.charger_type, duration_s: z.number() })
      .meta({ id: 'ChargerTotals', description: 'The charges on AC, on DC, or of unknown type' }),
  ),
  ledger: Figures.meta({ id: 'StatisticsLedger', description: "The energy ledger's totals" })
    .nullable()
    .describe(`Null for more than ${MAX_LEDGER_VEHICLES} vehicles`),
  top_destinations: z.array(
    z
      .object({ name: z.string(), visit_count: z.int32() })
      .meta({ id: 'TopDestination', description: 'One of the five places where most drives ended' }),
  ),
  top_charging_places: z.array(
    charged
      .extend({ name: z.string() })
      .meta({ id: 'TopChargingPlace', description: 'One of the five places where most energy was added' }),
  ),
  records: z
    .object({
      longest_drive: Drive.nullable(),
      fastest_drive: Drive.nullable().describe('By top speed'),
      most_efficient_drive: Drive.nullable().describe('Of those of 10 km or more that used energy'),
      biggest_charge: ChargingSession.nullable(),
      fastest_charge: ChargingSession.nullable().describe('By peak power'),
    })
    .meta({ id: 'StatisticsRecords', description: 'The foremost drives and charges of a period' }),
}).meta({ id: 'Statistics', description: 'Driving, charging and their cost in one week, month or year' });
export type Statistics = z.infer<typeof Statistics>;
