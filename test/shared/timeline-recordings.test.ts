import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import type { Sample } from '../../src/domain/signals/index.js';
import { toMicros } from '../../src/domain/time.js';
import { expectCase, expectSamples } from '../domain/timeline/history.js';
import { casesIn, RECORDINGS } from '../support/expected.js';

test.each(casesIn(RECORDINGS))('the recording $name gives its expected history', expectCase);

const MILE = 1609.344;
const COLUMNS: [column: string, field: string, scale?: number][] = [
  ['shift_state', 'Gear'],
  ['charging_state', 'DetailedChargeState'],
  ['speed', 'VehicleSpeed', MILE / 3600],
  ['odometer', 'Odometer', MILE],
  ['battery_level', 'BatteryLevel', 1],
  ['battery_range', 'RatedRange', MILE],
  ['charge_energy_added', 'DCChargingEnergyIn', 1000],
  ['charger_power', 'ACChargingPower', 1000],
];

/** Just enough of a TeslaFi export to put real polled rows through the rules. */
function polledRows(name: string, offset: string): Sample[] {
  const text = readFileSync(join(RECORDINGS, '../teslafi', name), 'utf8');
  const [header = [], ...rows] = text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/).map((cell) => cell.replaceAll('"', '')));
  return rows.flatMap((row) => {
    const ts = toMicros(`${row[header.indexOf('Date')]}${offset}`);
    return COLUMNS.map(([column, field, scale]) => {
      const cell = row[header.indexOf(column)];
      if (!cell || cell === 'None') return { field, value: null, ts };
      return { field, value: scale ? Number(cell) * scale : cell, ts };
    });
  });
}

test('a real day of polled rows gives its drives, its charge and the gap after it', () => {
  const samples = ['TeslaFi62016.csv', 'TeslaFi72016.csv'].flatMap((name) => polledRows(name, '-07:00'));
  expectSamples(samples, {
    drives: [
      { started_at: '2016-06-26T18:12:28Z', ended_at: '2016-06-26T18:15:28Z', distance_m: 1840 },
      { started_at: '2016-06-26T19:22:28Z', ended_at: '2016-06-26T19:34:09Z', distance_m: 5012 },
    ],
    charges: [
      {
        started_at: '2016-06-26T23:04:32Z',
        ended_at: '2016-06-27T00:14:32Z',
        energy_added_wh: 10_110,
        charger_type: 'ac',
      },
    ],
    gaps: [{ distance_m: 36_722 }],
  });
});
