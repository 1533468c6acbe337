import { VariableRefresh } from '@grafana/grafana-foundation-sdk/dashboard';
import { CAR_AND_UNITS, lookup, type Page } from './dashboard.js';
import { DRIVE_FIGURES } from './drives.js';
import { byMinute, figures, map } from './panels.js';
import {
  chosenId,
  IN_PERIOD,
  kilo,
  LATITUDE,
  LONGITUDE,
  mean,
  OF_CAR,
  round,
  signals,
  speed,
  ZONE,
} from './sql.js';

const DRIVE = `reporting.drives where ${OF_CAR} and id = ${chosenId('drive')}`;

/** A subquery, because PostgreSQL skips no packed signals for the condition of a join. */
const micros = (time: string): string => `(select (extract(epoch from ${time}) * 1e6)::bigint from ${DRIVE})`;
const SPAN = { from: micros('started_at'), to: micros('coalesce(ended_at, now())') };
const MINUTE = `(time_us - ${SPAN.from}) / 6e7 as "Minute"`;

export const drive: Page = {
  title: 'One drive',
  last: '30d',
  variables: [
    ...CAR_AND_UNITS,
    lookup(
      'drive',
      'Drive',
      `select id::text as __value,
        concat_ws(' to ', to_char(started_at at time zone ${ZONE}, 'YYYY-MM-DD HH24:MI'), end_place) as __text
      from reporting.drives where ${IN_PERIOD}
      order by started_at desc`,
    ).refresh(VariableRefresh.OnTimeRangeChanged),
  ],
  panels: [
    figures(
      'Figures',
      `select ${DRIVE_FIGURES}, ${kilo('energy_regen_wh')} as "Regained (kWh)" from ${DRIVE}`,
    ),
    map(
      'Route',
      'route',
      `select time, ${LATITUDE} as latitude, ${LONGITUDE} as longitude
      from ${signals(['Location'], SPAN)} and value is not null
      order by time_us`,
    )
      .span(24)
      .height(12),
    byMinute(
      'Speed',
      `select ${MINUTE}, ${speed('number')} as "Speed ($distance/h)"
      from ${signals(['VehicleSpeed'], SPAN)}
      order by 1`,
    ).span(8),
    byMinute(
      'Power',
      `with readings as (
        select time_us, ${mean('Power')} as watts, ${mean('PackVoltage')} as volts, ${mean('PackCurrent')} as amps
        from ${signals(['Power', 'PackVoltage', 'PackCurrent'], SPAN)}
        group by time_us
      ), runs as (
        select *, count(volts) over (order by time_us) as run from readings
      ), powers as (
        select time_us, coalesce(-amps * max(volts) over (partition by run), watts) as watts from runs
      )
      select ${MINUTE}, ${kilo('watts')} as "Power (kW)" from powers where watts is not null order by 1`,
    )
      .description(
        "The battery's current times its last voltage, or else the polled power. Below zero, the car regains energy.",
      )
      .span(8),
    byMinute(
      'Battery',
      `select ${MINUTE}, ${round(mean('BatteryLevel'), 1)} as "Level (%)", ${round(mean('Soc'), 1)} as "Usable (%)"
      from ${signals(['BatteryLevel', 'Soc'], SPAN)}
      group by time_us order by 1`,
    ).span(8),
  ],
};
