import { CAR_AND_UNITS, type Page } from './dashboard.js';
import { bands, bars, points, table } from './panels.js';
import { hours, length, OF_CAR, round } from './sql.js';

const COLORS = { Driving: 'blue', Charging: 'green', Parked: 'yellow', Asleep: 'purple', Offline: 'gray' };

const END = 'coalesce(ended_at, now())';
const STATES = `reporting.states where ${OF_CAR} and started_at < $__timeTo() and ${END} > $__timeFrom()`;
const START_IN_PERIOD = 'greatest(started_at, $__timeFrom())';

export const stateBands = (): ReturnType<typeof bands> =>
  bands(
    'State',
    `select ${START_IN_PERIOD} as time, initcap(state) as "State" from ${STATES} order by 1`,
    COLORS,
  );

/** Six hours or more between two records, in which the car neither moved nor gained. */
const WITH_STAYS = `with records as (
    select started_at, ended_at, end_place as place, start_odometer_m, end_odometer_m,
      start_battery_level, end_battery_level, start_range_m, end_range_m
    from reporting.drives where ${OF_CAR}
    union all
    select started_at, ended_at, place, odometer_m, odometer_m,
      start_battery_level, end_battery_level, start_range_m, end_range_m
    from reporting.charges where ${OF_CAR}
  ), pauses as (
    select place, ended_at as since, lead(started_at) over by_time as until,
      extract(epoch from lead(started_at) over by_time - ended_at) as seconds,
      lead(start_odometer_m) over by_time - end_odometer_m as moved_m,
      end_battery_level - lead(start_battery_level) over by_time as level_lost,
      end_range_m - lead(start_range_m) over by_time as range_lost_m
    from records window by_time as (order by started_at)
  ), stays as (
    select * from pauses
    where $__timeFilter(until) and seconds >= 6 * 3600 and coalesce(moved_m, 0) < 1000 and level_lost >= 0
  )`;

export const sleep: Page = {
  title: 'Sleep and drain',
  last: '30d',
  variables: CAR_AND_UNITS,
  panels: [
    stateBands(),
    bars(
      'Time in each state',
      `select initcap(state) as "State",
        ${hours(`extract(epoch from sum(least(${END}, $__timeTo()) - ${START_IN_PERIOD}))`)} as "Hours"
      from ${STATES}
      group by 1 order by 2 desc`,
    ),
    points(
      'Drain while parked',
      `${WITH_STAYS}
      select until as time, ${length('range_lost_m * 86400 / seconds')} as "Range lost ($distance a day)"
      from stays order by 1`,
    ).description('One dot for each stay. A battery that cools shows a loss, which it returns when warm.'),
    table(
      'Stays of six hours or more',
      `${WITH_STAYS}
      select since as "From", until as "Until", place as "Place",
        ${hours('seconds')} as "Hours",
        ${round('level_lost', 1)} as "Level lost (%)",
        ${length('range_lost_m')} as "Range lost ($distance)"
      from stays order by since desc`,
    )
      .span(24)
      .height(14),
  ],
};
