// Pieces of SQL that the dashboards share. Grafana fills in whatever starts with a dollar sign.
import { UNIT_CHOICES } from '../../../src/domain/units.js';

export const variable = (name: string): string => `\${${name}}`;

/** A list with nothing to choose gives an empty text, which is no integer. */
export const chosenId = (name: string): string => `nullif(${variable(`${name}:sqlstring`)}, '')::integer`;

export const OF_CAR = `vehicle_id = ${chosenId('car')}`;
/** As in Voltrail, a drive or charge counts whole in the period where it started. */
export const IN_PERIOD = `${OF_CAR} and $__timeFilter(started_at)`;
export const ZONE = variable('__timezone:sqlstring');
export const DAY = `date_trunc('day', started_at, ${ZONE})`;

const UNIT_M = `(case '$distance' when 'mi' then ${UNIT_CHOICES.distance_unit.mi.toSi(1)} else 1000 end)`;

export const round = (value: string, digits = 0): string => `round((${value})::numeric, ${digits})`;
export const length = (metres: string): string => round(`(${metres}) / ${UNIT_M}`, 1);
export const speed = (mps: string): string => round(`${mps} * 3600 / ${UNIT_M}`);
export const kilo = (value: string): string => round(`(${value}) / 1000`, 1);
export const hours = (seconds: string): string => round(`(${seconds}) / 3600`, 1);
export const minutes = (seconds: string): string => round(`${seconds} / 60`);
export const degrees = (celsius: string): string =>
  round(`case '$degrees' when 'F' then ${celsius} * 1.8 + 32 else ${celsius} end`, 1);

/** One sum over another, of the rows where both are known. */
export const ratio = (top: string, bottom: string): string =>
  `sum(${top}) filter (where ${bottom} is not null) / nullif(sum(${bottom}) filter (where ${top} is not null), 0)`;

export const consumption = (whPerM: string): string => round(`${whPerM} * ${UNIT_M}`);
export const MEAN_CONSUMPTION = consumption(ratio('energy_used_wh', 'distance_m'));

export const DRIVE_TOTALS = `count(*) as "Drives",
  ${length('sum(distance_m)')} as "Distance ($distance)",
  ${hours('sum(duration_s)')} as "Driving (h)",
  ${kilo('sum(energy_used_wh)')} as "Used (kWh)",
  ${MEAN_CONSUMPTION} as "Consumption (Wh/$distance)"`;

export const CHARGE_TOTALS = `count(*) as "Charges",
  ${kilo('sum(energy_added_wh)')} as "Added (kWh)",
  ${hours('sum(duration_s)')} as "Charging (h)"`;

/** Only for a query that groups by currency. */
export const COST_TOTALS = `coalesce(currency, 'No price') as "Currency",
  count(*) as "Charges",
  ${kilo('sum(energy_added_wh)')} as "Added (kWh)",
  ${round('sum(cost)', 2)} as "Cost",
  ${round(`1000 * ${ratio('cost', 'energy_added_wh')}`, 2)} as "Cost per kWh"`;

export interface Span {
  from: string;
  to: string;
}

const PERIOD: Span = { from: `${variable('__from')}000`, to: `${variable('__to')}000` };

/** The car's signals. Without the `span_` columns, the fields' whole history would be unpacked. */
export function signals(fields: string[], { from, to }: Span = PERIOD): string {
  return `reporting.signals
    where ${OF_CAR} and field in (${fields.map((field) => `'${field}'`).join(', ')})
    and time_us between ${from} and ${to}
    and span_to_us >= ${from} and span_from_us <= ${to}`;
}

/** The mean of one field, among the signals of a group. */
export const mean = (field: string): string => `avg(number) filter (where field = '${field}')`;
export const INTERVAL = '$__timeGroupAlias(time, $__interval)';

export const LATITUDE = `(value ->> 'latitude')::float8`;
export const LONGITUDE = `(value ->> 'longitude')::float8`;
