import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import { formatTimestamp, toMicros } from '../../../../src/domain/time.js';
import type { SourceBatch, SourceOptions } from '../../../../src/features/transfer/imports/source.js';
import { teslaFi } from '../../../../src/features/transfer/imports/sources/teslafi/index.js';
import { csvNumber } from '../../../../src/signals/files/csv.js';

const [VIN, OTHER] = ['5YJ3E7EB0KF000001', '5YJ3E7EB0KF000002'];
const folder = await mkdtemp(join(tmpdir(), 'teslafi-'));
afterAll(() => rm(folder, { recursive: true }));

async function read(content: string | Buffer, options: Partial<SourceOptions> = {}) {
  const path = join(folder, 'any name.txt');
  await writeFile(path, content);
  const reader = teslaFi.read(path, {
    now: toMicros('2026-01-01T00:00:00Z'),
    timezone: 'Europe/Berlin',
    ...options,
  });
  const batches: SourceBatch[] = [];
  let step = await reader.next();
  for (; !step.done; step = await reader.next()) batches.push(step.value);
  const signals = batches.flatMap((batch) => batch.signals);
  return {
    signals,
    taken: batches.reduce((sum, batch) => sum + batch.rowsTaken, 0),
    refusals: batches.flatMap((batch) => batch.refusals),
    vehicles: step.value.vehicles,
    warnings: step.value.warnings,
  };
}

type Result = Awaited<ReturnType<typeof read>>;
const of = ({ signals }: Result, field: string) => signals.filter((signal) => signal.field === field);
const values = (result: Result, field: string) => of(result, field).map(({ value }) => value);
/** Each battery level, which the small files use to number their rows, with its time. */
const levels = (result: Result) =>
  of(result, 'BatteryLevel').map(({ value, ts }) => `${value} ${formatTimestamp(ts).slice(0, 19)}`);
const small = (...rows: string[]) => `data_id,Date,vin,state,battery_level,shift_state\n${rows.join('\n')}\n`;
const dated = (...dates: string[]) =>
  small(...dates.map((date, index) => `${index + 1},"${date}",${VIN},online,${index + 1},`));

const HEADER =
  'data_id,Date,id,vehicle_id,vin,display_name,state,shift_state,speed,odometer,latitude,longitude,elevation,battery_level,charging_state,charge_energy_added,charger_power,fast_charger_present,car_version,driveNumber,chargeNumber';
const ROWS = [
  `1,2022-12-30 22:30:00,,,${VIN},Zoë €,online,None,None,1000.125,0.0,0.0,,70.5,Disconnected,0,0,False,2022.44.2 abc,0,0`,
  `2,2022-12-30 22:31:00,,,${VIN},Zoë €,online,D,25,1000.5,48.1,11.5,520,70,Disconnected,0,0,False,2022.44.2 abc,7,0`,
  `3,2022-12-30 22:33:00,,,${VIN},Zoë €,online,P,0,1001.5,48.11,11.51,531,69,Disconnected,0,0,False,2022.44.2 abc,7,0`,
  `4,2022-12-30 22:40:00,,,${VIN},Zoë €,online,,,1001.5,48.11,11.51,,69,Charging,0.0,50,TRUE,2022.44.2 abc,0,3`,
  `5,2022-12-30 22:50:00,,,${VIN},Zoë €,online,,,1001.5,48.11,11.51,,80,Complete,8.25,0,<invalid>,2022.44.25 def,0,3`,
  '6,2022-12-30 23:30:00,,,,,asleep,,,,,,,,,,,,,0,0',
];
const CLEAN = `${[HEADER, ...ROWS].join('\n')}\n`;
const eachLine = (change: (line: string) => string) => [HEADER, ...ROWS].map(change).join('\n');
const german = (line: string) => line.replaceAll(',', ';').replace(/(?<=;\d+)\.(?=\d+;)/g, ',');

describe('a TeslaFi file', () => {
  test('with any name and empty ids is matched by VIN, in SI, with its own totals', async () => {
    const result = await read(CLEAN);
    expect(result).toMatchObject({ taken: 6, refusals: [], warnings: [] });
    expect(result.vehicles).toEqual([
      { vin: VIN, name: 'Zoë €', drives: 1, distance_m: 1609, charges: 1, energy_added_wh: 8250 },
    ]);
    expect(values(result, 'Gear')).toEqual([null, 'D', 'P', null, null]);
    expect(values(result, 'VehicleSpeed')[0]).toBeCloseTo(11.176);
    expect(values(result, 'Location')[0]).toEqual({ latitude: 48.1, longitude: 11.5 });
    expect(values(result, 'Elevation')).toEqual([520, 531]);
    expect(values(result, 'DCChargingPower')).toContain(50_000);
    expect(values(result, 'Version')).toEqual(['2022.44.2 abc', '2022.44.25 def']);
    expect(of(result, 'Connectivity').at(-1)).toMatchObject({
      vin: VIN,
      value: 'asleep',
      ts: toMicros('2022-12-30T22:30:00Z'),
    });
  });

  test.each<[string, string | Buffer]>([
    ['semicolons and decimal commas', eachLine(german)],
    ['tabs', CLEAN.replaceAll(',', '\t')],
    ['a BOM and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
    ['Windows-1252', Buffer.from(CLEAN.replaceAll('€', '\x80'), 'latin1')],
    ['gzip', gzipSync(CLEAN)],
    ['a title and empty rows', `My "export\n\n${CLEAN.replaceAll('\n', '\n,,,\n\n')}`],
    ['a header in capitals', CLEAN.replace(HEADER, HEADER.toUpperCase())],
    ['its columns reversed', eachLine((line) => line.split(',').reverse().join(','))],
    ['the newest row first', [HEADER, ...ROWS.toReversed()].join('\n')],
    ['a repeated header', CLEAN.replace('\n4,', `\n\uFEFF${HEADER}\n4,`)],
    [
      'ids that a spreadsheet shortened',
      CLEAN.replace(/^\d,(.{19}),,,/gm, '1.2E+11,$1,1.49293E+16,1.1E+09,'),
    ],
  ])('reads the same with %s', async (_, content) => {
    expect(await read(content)).toEqual(await read(CLEAN));
  });

  test('is told by its header', () => {
    const recognises = (text: string) => teslaFi.recognises({ text, bytes: Buffer.from(text) });
    expect(recognises(`Title\n${eachLine(german)}`)).toBe(true);
    expect(recognises('date,vin,field,value\n')).toBe(false);
  });

  test('refuses each bad row with its line, and takes the others', async () => {
    const rows = [
      `1,2022-12-30 10:00,${VIN},online,1,`,
      `2,soon,${VIN},online,2,`,
      '3,2022-12-30 10:02,X,online,3,',
    ];
    const more = [`4,2022-03-27 02:30,${VIN},online,4,`, `5,2022-12-30 10:04,${VIN},online,lots,`];
    const result = await read(`${small(...rows, ...more)}6,2022-12-30 10:05,${VIN},online,6`);
    expect(result.taken).toBe(1);
    expect(result.refusals.map(({ where, reason }) => `${where}: ${reason}`)).toEqual([
      expect.stringMatching(/^line 3: The Date, "soon"/),
      expect.stringMatching(/^line 4: The VIN/),
      expect.stringMatching(/^line 5: .*skipped/),
      expect.stringMatching(/^line 7: The file ends/),
      expect.stringMatching(/^line 6: The battery_level, "lots"/),
    ]);
    expect(result.vehicles[0]).toMatchObject({ drives: null, energy_added_wh: null });
  });

  test('that ends inside a quote keeps the rows before it', async () => {
    const result = await read(`${CLEAN}7,"2022-12`);
    expect(result).toMatchObject({ taken: 6, refusals: [{ where: 'line 8' }] });
  });

  test('warns of a lesser reading that is unreadable', async () => {
    const { taken, warnings } = await read(CLEAN.replace(',50,TRUE', ',#VALUE!,TRUE'));
    expect(taken).toBe(6);
    expect(warnings).toContain('Unreadable values of DCChargingPower were left out, the first on line 5.');
  });

  test('that is empty says so', async () => {
    await expect(read('')).rejects.toThrow('it is empty');
  });
});

describe('dates', () => {
  test.each([
    '30/12/2022 22:32',
    '12/30/2022 10:32:00 PM',
    '30.12.22 22:32',
    '2022/12/30 22:32',
    '30-Dec-2022 22:32',
    'December 30, 2022 10:32 pm',
    '2022-12-30T21:32:00Z',
    '44925.938889',
  ])('%s is read', async (date) => {
    expect(levels(await read(dated(date)))).toEqual(['1 2022-12-30T21:32:00']);
  });

  test('one telling row settles the order of the file', async () => {
    expect(levels(await read(dated('01/12/2022 22:32', '30/12/2022 22:32')))[0]).toBe(
      '1 2022-12-01T21:32:00',
    );
  });

  test('an ambiguous order and a missing zone name their options', async () => {
    const file = dated('01/02/2022 12:00 AM');
    await expect(read(file)).rejects.toThrow(/line 2.*--date-order.*date_order/);
    expect(levels(await read(file, { date_order: 'dmy' }))).toEqual(['1 2022-01-31T23:00:00']);
    expect(levels(await read(file, { date_order: 'mdy' }))).toEqual(['1 2022-01-01T23:00:00']);
    await expect(read(CLEAN, { timezone: undefined })).rejects.toThrow('--timezone');
    await expect(read(CLEAN, { timezone: 'Berlin' })).rejects.toThrow('not a time zone');
  });

  test.each([[[0, 1, 2, 3]], [[3, 2, 1, 0]], [[0, 2, 1, 3]]])(
    'the repeated hour follows data_id in rows %j',
    async (order) => {
      const rows = dated(...['02:10', '02:50', '02:10', '02:50'].map((time) => `2022-10-30 ${time}`)).split(
        '\n',
      );
      const result = await read(small(...order.map((index) => rows[index + 1] ?? '')));
      expect(levels(result)).toEqual(
        ['00:10', '00:50', '01:10', '01:50'].map((time, index) => `${index + 1} 2022-10-30T${time}:00`),
      );
    },
  );

  test('rows of one minute all survive, in order', async () => {
    const result = await read(dated('6/26/2016 7:58', '6/26/2016 7:58', '6/26/2016 7:58', '6/26/2016 7:59'));
    expect(levels(result)).toEqual(
      ['58:00', '58:20', '58:40', '59:00'].map((time, index) => `${index + 1} 2016-06-26T05:${time}`),
    );
  });
});

describe('sleeping rows', () => {
  const file = (...vins: string[]) =>
    small(
      ...vins.map((vin, index) => `${index},2022-12-30 10:0${index},${vin},${vin ? 'online' : 'asleep'},,`),
    );
  const sleepers = (result: Result) =>
    result.signals.filter(({ value }) => value === 'asleep').map(({ vin }) => vin);

  test('belong to the car of their time', async () => {
    expect(sleepers(await read(file('', VIN, OTHER, '')))).toEqual([VIN, OTHER]);
  });

  test('need --vin when no car is named, or two take turns', async () => {
    await expect(read(file(''))).rejects.toThrow('--vin');
    expect(sleepers(await read(file(''), { vin: VIN }))).toEqual([VIN]);
    expect((await read(file(VIN, OTHER, VIN, ''))).refusals).toEqual([
      { where: 'line 5', reason: expect.stringContaining('--vin') },
    ]);
  });
});

test.each<[string, boolean, number | undefined]>([
  ['1,234', true, 1.234],
  ['1,234', false, 1234],
  ['1.234', true, 1234],
  ['0.125', true, 0.125],
  ['13.927,5', false, 13_927.5],
  ['13 927,5', true, 13_927.5],
  ['-1.5e3', false, -1500],
  ['2.20.30', false, undefined],
])('the number %s, decimal comma %s, is %s', (text, decimalComma, expected) => {
  expect(csvNumber(text, decimalComma)).toBe(expected);
});
