import { CAR_AND_UNITS, type Page } from './dashboard.js';
import { figures, map, steps } from './panels.js';
import { stateBands } from './sleep.js';
import {
  CHARGE_TOTALS,
  DRIVE_TOTALS,
  degrees,
  IN_PERIOD,
  INTERVAL,
  LATITUDE,
  LONGITUDE,
  length,
  mean,
  round,
  signals,
} from './sql.js';

const last = (field: string): string =>
  `(select number from ${signals([field])} order by time_us desc limit 1)`;

export const overview: Page = {
  title: 'Overview',
  last: '7d',
  variables: CAR_AND_UNITS,
  panels: [
    figures(
      'Last readings of the period',
      `select ${round(`coalesce(${last('BatteryLevel')}, ${last('Soc')})`)} as "Battery (%)",
        ${length(last('RatedRange'))} as "Range ($distance)",
        ${length(last('Odometer'))} as "Odometer ($distance)"`,
    ),
    figures('Driving', `select ${DRIVE_TOTALS} from reporting.drives where ${IN_PERIOD}`).span(15),
    figures('Charging', `select ${CHARGE_TOTALS} from reporting.charges where ${IN_PERIOD}`).span(9),
    stateBands(),
    steps(
      'Battery',
      `select ${INTERVAL},
        ${round(mean('BatteryLevel'), 1)} as "Level (%)",
        ${round(mean('Soc'), 1)} as "Usable (%)"
      from ${signals(['BatteryLevel', 'Soc'])}
      group by 1 order by 1`,
    )
      .min(0)
      .max(100)
      .span(8),
    steps(
      'Temperature',
      `select ${INTERVAL},
        ${degrees(mean('OutsideTemp'))} as "Outside (°$degrees)",
        ${degrees(mean('InsideTemp'))} as "Inside (°$degrees)"
      from ${signals(['OutsideTemp', 'InsideTemp'])}
      group by 1 order by 1`,
    ).span(8),
    map(
      'Last position of the period',
      'markers',
      `select time, ${LATITUDE} as latitude, ${LONGITUDE} as longitude
      from ${signals(['Location'])} and value is not null
      order by time_us desc limit 1`,
    ).span(8),
  ],
};
