import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import { formatTimestamp, SECOND, toMicros } from '../../../../../src/domain/time.js';

export const VIN = '5YJ3E1EA7KF000123';
export const START = toMicros('2025-05-06T17:00:05Z');

type Cell = string | number | null;
/** Each row starts with its seconds after `START`. */
export type Rows = [number, ...Cell[]][];

const folder = await mkdtemp(join(tmpdir(), 'tessie-'));
afterAll(() => rm(folder, { recursive: true }));

export async function save(name: string, content: string | Buffer): Promise<string> {
  const path = join(folder, name);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content);
  return path;
}

export function table(columns: string, rows: Rows): string {
  const lines = rows.map(([seconds, ...cells]) => {
    const time = formatTimestamp(START + seconds * SECOND)
      .slice(0, 19)
      .replace('T', ' ');
    return [time, ...cells].map((cell) => (cell === null ? '' : `"${cell}"`)).join();
  });
  return `Timestamp (UTC),${columns}\n${lines.join('\n')}\n`;
}

/** Seconds, gear, the odometer's metres, km/h, and the metres north if they are not the odometer's. */
export type Fix = [
  seconds: number,
  gear: string | null,
  metres: number,
  speed?: number | null,
  north?: number,
];

export const drivingFile = (fixes: Fix[]): string =>
  table(
    'Latitude,Longitude,Shift State,Odometer (km),Speed (km/h)',
    fixes.map(([at, gear, metres, speed = null, north = metres]) => [
      at,
      40 + north / 111_200,
      -75,
      gear,
      20_000 + metres / 1000,
      speed,
    ]),
  );

/** State, level, miles of range, kW, volts and amps. */
export const chargingFile = (rows: Rows): string =>
  table(
    'Charging State,Usable Battery Level (%),Battery Range (mi),Charger Power (kW),Charger Voltage (V),Charger Current (A),Charger Phases',
    rows.map((row) => [...row, null]),
  );

export const batteryFile = (rows: Rows): string =>
  table(
    'Energy Remaining (kWh),Pack Current (A)',
    rows.map((row) => [...row, null]),
  );
