import { CAR_AND_UNITS, choice, type Page } from './dashboard.js';
import { bars, table } from './panels.js';
import {
  CHARGE_TOTALS,
  COST_TOTALS,
  DRIVE_TOTALS,
  degrees,
  IN_PERIOD,
  length,
  MEAN_CONSUMPTION,
  ZONE,
} from './sql.js';

const DRIVES = `reporting.drives where ${IN_PERIOD}`;
const CHARGES = `reporting.charges where ${IN_PERIOD}`;
const START = `to_char(date_trunc('$by', started_at at time zone ${ZONE}), 'YYYY-MM-DD') as "From"`;

export const statistics: Page = {
  title: 'Statistics',
  last: '1y',
  variables: [...CAR_AND_UNITS, choice('by', 'By', ['month', 'day', 'week', 'year'])],
  panels: [
    table(
      'Driving by $by',
      `select ${START}, ${DRIVE_TOTALS} from ${DRIVES} group by 1 order by 1 desc`,
    ).span(24),
    table('Charging by $by', `select ${START}, ${CHARGE_TOTALS} from ${CHARGES} group by 1 order by 1 desc`),
    table(
      'Costs by $by',
      `select ${START}, ${COST_TOTALS} from ${CHARGES} group by 1, currency order by 1 desc, currency`,
    ),
    bars(
      'Consumption by outside temperature',
      `select band || ' to ' || band + 5 || ' °$degrees' as "Outside", ${MEAN_CONSUMPTION} as "Consumption (Wh/$distance)"
      from (
        select *, floor(${degrees('outside_temp_avg_c')} / 5) * 5 as band
        from ${DRIVES} and distance_m >= 1000 and outside_temp_avg_c is not null
      ) banded
      group by band order by band`,
    ).description('Drives of 1 km or more.'),
    table(
      'Most visited places',
      `select end_place as "Place", count(*) as "Arrivals", ${length('sum(distance_m)')} as "Distance ($distance)"
      from ${DRIVES} and end_place is not null
      group by 1 order by 2 desc, 1 limit 20`,
    ),
  ],
};
