import { CAR_AND_UNITS, type Page } from './dashboard.js';
import { points } from './panels.js';
import { IN_PERIOD, kilo, length, round } from './sql.js';

const FINISHED = `reporting.charges where ${IN_PERIOD} and ended_at is not null`;
const GAIN = '(end_battery_level - start_battery_level)';

export const battery: Page = {
  title: 'Battery',
  last: '1y',
  variables: CAR_AND_UNITS,
  panels: [
    points(
      'Capacity',
      `select started_at as time, ${kilo(`100 * energy_added_wh / ${GAIN}`)} as "Capacity (kWh)"
      from ${FINISHED} and not inferred and ${GAIN} >= 10
      order by 1`,
    ).description(
      "Energy added over level gained, for each charge of 10 points or more. Voltrail's own estimate also weighs them and drops outliers.",
    ),
    points(
      'Range when full',
      `select started_at as time, ${length('100 * end_range_m / end_battery_level')} as "Range ($distance)"
      from ${FINISHED} and end_battery_level >= 50
      order by 1`,
    ).description('The rated range after each charge to 50 % or more, scaled to 100 %.'),
    points(
      'Levels before and after charging',
      `select started_at as time, ${round('start_battery_level')} as "Before (%)", ${round('end_battery_level')} as "After (%)"
      from ${FINISHED}
      order by 1`,
    )
      .min(0)
      .max(100),
    points(
      'Peak charging power',
      `select started_at as time, ${kilo('max_power_w')} as "Peak (kW)" from ${FINISHED} order by 1`,
    ),
  ],
};
