import { lastSign } from '../../../domain/repair/index.js';
import { formatTimestamp, type Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { type Period, periodBounds } from '../../../platform/procedure/index.js';
import type { Kind } from '../records/rows.sql.js';
import { selectRecords, summarise } from '../records/stored.js';
import { TABLES } from '../timeline/schema.js';
import type { Finding, Report, StaleSessions } from './schemas.js';

/** Each is a condition on the row, with the reason that it gives. */
const checks = (kind: Kind, problem: Finding['problem'], list: [when: string, reason: string][]) =>
  list.map(([when, reason]) => ({ kind, problem, when, reason }));

/** Open, and with no sign since `$4`. A record that is in progress is no problem. */
const QUIET = `ended_at is null and started_at + duration_s * interval '1 second' <= $4`;

/** For each record and problem, the first check that holds gives the reason. */
const CHECKS = [
  ...checks('gap', 'gap', [['true', 'The odometer rose, but no drive covers the distance.']]),
  ...checks('drive', 'open', [[QUIET, 'The drive has not ended.']]),
  ...checks('charge', 'open', [[QUIET, 'The charge has not ended.']]),
  ...checks('drive', 'outlier', [
    ['avg_speed_mps > 60', 'The average speed is over 216 km/h.'],
    ['max_speed_mps > 90', 'The top speed is over 324 km/h.'],
    ['duration_s > 12 * 3600', 'The drive lasts over 12 hours.'],
    ['ended_at is not null and distance_m is null', 'The distance is unknown.'],
  ]),
  ...checks('charge', 'outlier', [
    ['energy_added_wh > 250000', 'The charge added over 250 kWh, more than a car holds.'],
    ['not inferred and duration_s > 72 * 3600', 'The charge lasts over 3 days.'],
    ['end_battery_level < start_battery_level - 2', 'The battery level fell during the charge.'],
  ]),
  ...checks('drive', 'doubtful_energy', [
    ['ended_at is not null and distance_m >= 2000 and energy_used_wh is null', 'The energy used is unknown.'],
    ['distance_m >= 5000 and energy_used_wh > 0.8 * distance_m', 'The drive used over 800 Wh/km.'],
    [
      'distance_m >= 30000 and energy_used_wh < 0.03 * distance_m',
      'The drive used under 30 Wh/km over 30 km or more.',
    ],
  ]),
  ...checks('charge', 'doubtful_energy', [
    [
      `inferred and energy_source is not null`,
      'Nobody saw this charge: the battery gained energy during a silence.',
    ],
    ['ended_at is not null and energy_added_wh is null', 'The energy added is unknown.'],
    [
      'energy_added_wh > energy_drawn_wh * 1.02 + 200',
      'More energy reached the battery than was drawn from the grid.',
    ],
    [
      `ended_at is not null and energy_source <> 'counter'`,
      "The energy is an estimate: the car's counter was missing or stuck.",
    ],
  ]),
];

const FINDINGS = `select distinct on (kind, id, problem) * from (${CHECKS.map(
  ({ kind, problem, when }, position) =>
    `select '${kind}' as kind, '${problem}' as problem, ${position} as position, id, started_at from ${TABLES[kind]}
     where vehicle_id = any($1) and started_at >= $2 and started_at < $3 and ${when}`,
).join(' union all ')}) failed order by kind, id, problem, position`;

export async function report(
  sql: Sql,
  vehicleIds: number[],
  query: Period & { problem?: Finding['problem'] | undefined; limit: number; offset: number },
  silentSince: Micros,
): Promise<Report> {
  const { from, to } = periodBounds(query);
  const scope = [vehicleIds, from, to, formatTimestamp(silentSince)];
  const totals = await sql.query<{ problem: Finding['problem']; count: number }>(
    `select problem, count(*) from (${FINDINGS}) findings group by problem`,
    scope,
  );
  const counts = { gap: 0, open: 0, outlier: 0, doubtful_energy: 0 };
  for (const { problem, count } of totals) counts[problem] = count;

  const page = await sql.query<{ position: number; id: number }>(
    `select position, id from (${FINDINGS}) findings where $5::text is null or problem = $5
     order by started_at desc, position, id limit $6 offset $7`,
    [...scope, query.problem ?? null, query.limit, query.offset],
  );
  const kinds = [...new Set(page.flatMap(({ position }) => CHECKS[position]?.kind ?? []))];
  const ids = page.map(({ id }) => id);
  const records = await selectRecords(sql, kinds, { vehicle_id: vehicleIds, id: ids });
  const findings = page.flatMap(({ position, id }) => {
    const check = CHECKS[position];
    const record = records.find((one) => one.id === id && one.kind === check?.kind);
    return check && record
      ? [{ problem: check.problem, reason: check.reason, record: summarise(record) }]
      : [];
  });
  return { counts, findings };
}

export async function staleSessions(
  sql: Sql,
  vehicleIds: number[],
  silentSince: Micros,
): Promise<StaleSessions> {
  const where = { vehicle_id: vehicleIds, settled_at: null, ended_at: null };
  const open = await selectRecords(sql, ['drive', 'charge'], where);
  const stale = open.filter((record) => lastSign(record) <= silentSince).map(summarise);
  return {
    stale_drives: stale.filter(({ kind }) => kind === 'drive'),
    stale_charging: stale.filter(({ kind }) => kind === 'charge'),
  };
}
