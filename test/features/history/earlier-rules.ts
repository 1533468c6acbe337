import { readFileSync } from 'node:fs';
import { formatTimestamp, MINUTE, toMicros } from '../../../src/domain/time.js';
import { enforceRetention } from '../../../src/features/history/timeline/retention.js';
import { type RawSignal, startApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';

// The log behind test/fixtures/earlier-rules.json. That file holds what version 2 of the rules made of it.

const CASES = [
  'late-odometer-gap',
  'silent-charge-end',
  'gauge-rises-asleep',
  'garage-charge',
  'wake-clock-ahead-split',
];
const NOW = '2026-04-25T00:00:00Z';
/** The signals before it expire. */
export const BOUNDARY = '2026-03-11T00:00:00.000Z';

/** Vehicle ids, in the order of first hearing. */
export const CARS = { late: 1, silent: 2, gauge: 3, garage: 4, ahead: 5, driving: 6, charging: 7, recent: 8 };

type Line = [minutes: number, values: Record<string, unknown>];

function said(serial: number, around: string, lines: Line[]): RawSignal[] {
  return lines.flatMap(([minutes, values]) => {
    const ts = formatTimestamp(toMicros(around) + minutes * MINUTE);
    return Object.entries(values).map(([field, value]) => ({
      vin: `5YJ3E1EA0BG80000${serial}`,
      field,
      value,
      ts,
    }));
  });
}

const at = (miles: number) => ({ latitude: 46 + miles * 0.014473, longitude: 25 });
const passing = (miles: number) => ({
  Odometer: 1000 + miles,
  Location: at(miles),
  EnergyRemaining: 60 - miles / 4,
});
const [GO, STOP] = [
  { Gear: 'ShiftStateD', VehicleSpeed: 30 },
  { Gear: 'ShiftStateP', VehicleSpeed: 0 },
];
const state = (name: string) => ({ DetailedChargeState: `DetailedChargeState${name}` });
const counted = (kwh: number) => ({ DCChargingEnergyIn: kwh, Soc: 56 + kwh / 0.75 });

/** A drive of two miles whose last odometer reading comes an hour late. */
const lateDrive = (minute: number, mile: number): Line[] => [
  [minute, { ...GO, ...passing(mile) }],
  [minute + 2, passing(mile + 1)],
  [minute + 4, { ...STOP, Location: at(mile + 2) }],
  [minute + 64, passing(mile + 2)],
];

const LOGS: RawSignal[][] = [
  ...CASES.map((name) =>
    readFileSync(new URL(`../../fixtures/cases/${name}.jsonl`, import.meta.url), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ),
  said(CARS.driving, BOUNDARY, [
    ...lateDrive(-900, 0),
    [-6, { ...GO, ...passing(2) }],
    [-2, passing(4)],
    [2, passing(6)],
    [6, { ...STOP, ...passing(8) }],
    ...lateDrive(900, 8),
  ]),
  said(CARS.charging, BOUNDARY, [
    [
      -1500,
      { ...state('Disconnected'), ...STOP, Odometer: 1000, Location: at(0), DCChargingEnergyIn: 0, Soc: 52 },
    ],
    [-1490, { Connectivity: 'asleep' }],
    [-900, { Connectivity: 'online', ...state('Disconnected'), ...counted(0) }],
    [-12, { ...state('Charging'), ACChargingPower: 11, ...counted(0) }],
    [-6, counted(1)],
    [6, counted(3)],
    [12, { ...state('Complete'), ACChargingPower: 0, ...counted(4) }],
    [900, state('Disconnected')],
  ]),
  said(
    CARS.recent,
    NOW,
    lateDrive(-40, 0).map(([minutes, values]) => [Math.min(minutes, -10), values]),
  ),
];

/** An app that has heard the log, and has let the signals before the boundary go. */
export async function startWithLog() {
  const clock = new ManualClock(NOW);
  const app = await startApp({ clock, env: { SIGNAL_RETENTION_DAYS: '45', RATE_LIMIT_PER_MIN: '0' } });
  for (const log of LOGS) await app.ingest(log);
  await enforceRetention(app.services);
  return app;
}
