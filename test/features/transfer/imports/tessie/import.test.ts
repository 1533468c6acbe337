import { dirname } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runImport, undoImport } from '../../../../../src/features/transfer/index.js';
import { startApp, type TestApp } from '../../../../support/app.js';
import { zip } from '../../../../support/loggers/zip.js';
import { batteryFile, chargingFile, drivingFile, type Fix, type Rows, save } from './files.js';

let app: TestApp;
let made = 0;
const newVin = () => `5YJ3E1EA7KF${String(++made).padStart(6, '0')}`;

beforeAll(async () => {
  app = await startApp({ env: { RATE_LIMIT_PER_MIN: '0' } });
});
afterAll(() => app?.stop());

// In New York's summer time: drives of 3 km at 13:00 and 14:00, and charges at 15:00 and 16:00 at the same place.
const drive = (at: number, from: number): Fix[] => [
  [at, 'D', from, 10],
  [at + 100, 'D', from + 1500, 60],
  [at + 200, 'P', from + 3000],
];
const minutes = (at: number, row: (minute: number) => (string | number)[]): Rows =>
  Array.from({ length: 21 }, (_, minute) => [at + minute * 60, ...row(minute)]);
const charging = (at: number, level: number, length: number) =>
  minutes(at, (minute) => [
    minute < length ? 'Charging' : 'Stopped',
    level + Math.min(minute, length),
    100,
    45,
    2,
    0,
  ]);
const filling = (at: number, level: number, length: number) =>
  minutes(at, (minute) => [(level + Math.min(minute, length)) * 0.75]);
const FILES = {
  'driving_states.csv': drivingFile([...drive(0, 0), ...drive(3600, 3000)]),
  'charging_states.csv': chargingFile([...charging(7200, 40, 10), ...charging(10_800, 50, 20)]),
  'battery_states.csv': batteryFile([...filling(7200, 40, 10), ...filling(10_800, 50, 20)]),
};
// Exported in winter, so these summer rows are an hour early.
const DRIVES = `Started At (EST),Ended At (EST),Starting Odometer (km),Ending Odometer (km),Distance (km),Ending Location,Ending Saved Location,Ending Latitude,Ending Longitude,Tag
2025-05-06 12:00,2025-05-06 12:03,20000,20003,3,"1 Elm Street, Trenton",,40.02698,-75,
2025-05-06 13:00,2025-05-06 13:03,20003,20006,3,"9 Oak Road, Trenton",Office,40.05396,-75,Client
`;
const CHARGES = `Started At (EST),Ended At (EST),Odometer (km),Energy Added (kWh),Cost
2025-05-06 14:00,2025-05-06 14:10,20006,7.5,$3.10
2025-05-06 15:00,2025-05-06 15:20,20006,15,6.20
`;

const bring = async (vin: string, name: string, content: string | Buffer, dryRun = false) =>
  runImport(app.services, await save(`${vin}/${name}`, content), { timezone: 'America/New_York', dryRun });

async function historyOf(vin: string) {
  const id = await app.services.registry.idOf(vin);
  const rows = (columns: string, table: string) =>
    app.services.db.query<Record<string, unknown>>(
      `select ${columns} from ${table} where vehicle_id = $1 order by started_at`,
      [id],
    );
  return {
    drives: await rows('started_at, ended_at, distance_m, tags, end_place', 'drives'),
    charges: await rows(
      'started_at, ended_at, energy_added_wh, charger_type, latitude, imported_cost',
      'charges',
    ),
    states: await rows('state, started_at', 'states'),
  };
}

async function marksOf(vin: string) {
  const { drives, charges } = await historyOf(vin);
  return [...drives.map(({ tags }) => tags), ...charges.map(({ imported_cost }) => imported_cost)];
}

test('an uploaded zip, a folder, and loose files in any order give the same history', async () => {
  const [uploaded, inFolder, loose] = [newVin(), newVin(), newVin()];
  const response = await fetch(`${app.url}/api/v1/export/jobs/import?name=${uploaded}.zip`, {
    method: 'POST',
    body: new Uint8Array(zip(FILES)),
  });
  const { id } = (await response.json()) as { id: number };
  const outcome = async () => (await fetch(`${app.url}/api/v1/imports/${id}`)).json();
  await expect.poll(outcome, { timeout: 20_000 }).toMatchObject({
    status: 'completed',
    format: 'tessie',
    report: {
      vehicles: [
        {
          vin: uploaded,
          source: { distance_m: 6000 },
          ours: { distance_m: 6000, gaps: 0, energy_added_wh: 22_500 },
        },
      ],
    },
  });
  const paths = await Promise.all(
    Object.entries(FILES).map(([name, text]) => save(`${inFolder}/${name}`, text)),
  );
  await runImport(app.services, dirname(paths[0] ?? ''));
  for (const [name, text] of Object.entries(FILES)) await bring(loose, name, text);

  const history = await historyOf(uploaded);
  expect(history).toMatchObject({ drives: { length: 2 }, charges: { length: 2 } });
  expect(await historyOf(inFolder)).toEqual(history);
  expect(await historyOf(loose)).toEqual(history);
  expect(await bring(loose, 'all.zip', zip(FILES))).toMatchObject({ accepted: 0 });
});

test('lists add costs, tags and places, an hour off or not, and an undo takes only theirs', async () => {
  const vin = newVin();
  await bring(vin, 'export.zip', zip(FILES));
  await expect(runImport(app.services, await save(`${vin}/d.csv`, DRIVES))).rejects.toThrow('--timezone');
  expect((await bring(vin, 'drives.csv', DRIVES, true)).report).toMatchObject({
    tags: 1,
    geofences: 1,
    addresses: 2,
  });
  expect(await marksOf(vin)).toEqual([[], [], null, null]);

  await app.services.db.query("update drives set tags = '{Mine}' where vehicle_id = $1", [
    await app.services.registry.idOf(vin),
  ]);
  const drives = await bring(vin, 'drives.csv', DRIVES);
  const again = await bring(vin, 'summer.csv', DRIVES.replaceAll(' 13:', ' 14:').replaceAll(' 12:', ' 13:'));
  const charges = await bring(vin, 'charges.csv', CHARGES);
  expect(drives.report).toMatchObject({
    tags: 1,
    warnings: [],
    vehicles: [{ source: { drives: 2 }, ours: { drives: 2 } }],
  });
  expect(charges.report).toMatchObject({ costs: 2, warnings: [] });
  expect(await marksOf(vin)).toEqual([['Mine'], ['Mine', 'Client'], 3.1, 6.2]);
  expect((await historyOf(vin)).drives.map(({ end_place }) => end_place)).toEqual([
    '1 Elm Street, Trenton',
    'Office',
  ]);

  await undoImport(app.services, drives.id);
  await undoImport(app.services, charges.id);
  expect(await marksOf(vin)).toEqual([['Mine'], ['Mine', 'Client'], null, null]);
  await undoImport(app.services, again.id);
  expect(await marksOf(vin)).toEqual([['Mine'], ['Mine'], null, null]);
});

test('a list that comes before its history says so, and waits for it', async () => {
  const vin = newVin();
  const { id, report } = await bring(vin, 'lists.zip', zip({ 'drives.csv': DRIVES, 'charges.csv': CHARGES }));
  expect(report?.warnings).toEqual([
    expect.stringContaining("no drive was found for 1 of the list's tags"),
    expect.stringContaining("no charge was found for 2 of the list's costs"),
  ]);
  for (const [name, text] of Object.entries(FILES).reverse()) await bring(vin, name, text);
  expect(await marksOf(vin)).toEqual([[], ['Client'], 3.1, 6.2]);
  await undoImport(app.services, id);
  expect(await marksOf(vin)).toEqual([[], [], null, null]);
});
