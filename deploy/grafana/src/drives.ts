import { CAR_AND_UNITS, type Page } from './dashboard.js';
import { dailyBars, figures, map, table } from './panels.js';
import {
  consumption,
  DAY,
  DRIVE_TOTALS,
  degrees,
  IN_PERIOD,
  kilo,
  LATITUDE,
  LONGITUDE,
  length,
  minutes,
  round,
  signals,
  speed,
  variable,
} from './sql.js';

export const DRIVE_FIGURES = `${length('distance_m')} as "Distance ($distance)",
  ${minutes('duration_s')} as "Minutes",
  ${kilo('energy_used_wh')} as "Used (kWh)",
  ${consumption('energy_used_wh / nullif(distance_m, 0)')} as "Consumption (Wh/$distance)",
  ${speed('max_speed_mps')} as "Top speed ($distance/h)",
  ${degrees('outside_temp_avg_c')} as "Outside (°$degrees)"`;

const OPEN_DRIVE = {
  title: 'Open this drive',
  url: `/d/voltrail-drive?var-drive=${variable('__value.raw')}&${variable('__all_variables')}&${variable('__url_time_range')}`,
};

export const drives: Page = {
  title: 'Drives',
  last: '30d',
  variables: CAR_AND_UNITS,
  panels: [
    figures('Totals', `select ${DRIVE_TOTALS} from reporting.drives where ${IN_PERIOD}`),
    map(
      'Where the car has been',
      'markers',
      `select distinct ${round(LATITUDE, 3)} as latitude, ${round(LONGITUDE, 3)} as longitude
      from ${signals(['Location'])} and value is not null`,
    )
      .description('One dot for about every 100 m, however often the car came by.')
      .height(12),
    dailyBars(
      'Distance by day',
      `select ${DAY} as time, ${length('sum(distance_m)')} as "Distance ($distance)"
      from reporting.drives where ${IN_PERIOD}
      group by 1 order by 1`,
    ).height(12),
    table(
      'Drives',
      `select id as "Drive", started_at as "Start", start_place as "From", end_place as "To",
        ${DRIVE_FIGURES}
      from reporting.drives where ${IN_PERIOD}
      order by started_at desc`,
    )
      .overrideByName('Drive', [{ id: 'links', value: [OPEN_DRIVE] }])
      .span(24)
      .height(14),
  ],
};
