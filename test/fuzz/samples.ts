import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import type { SignalValue } from '../../src/domain/signals/index.js';
import { toMicros } from '../../src/domain/time.js';

export const VIN = '5YJ3E1EA0KF000001';
export const NOW = toMicros('2030-01-01T00:00:00Z');
const at = (second: number): string => `2025-03-04T05:06:${10 + second}.123456Z`;
const lines = (...rows: unknown[]): Buffer =>
  Buffer.from(rows.map((row) => `${typeof row === 'string' ? row : JSON.stringify(row)}\n`).join(''));
const fixture = (name: string): Buffer =>
  readFileSync(new URL(`../fixtures/formats/${name}`, import.meta.url));

export const READINGS: [string, SignalValue][] = [
  ['VehicleSpeed', 31.5],
  ['Odometer', 1234.56789],
  ['Gear', 'D'],
  ['Locked', true],
  ['Location', { latitude: 48.1, longitude: 11.5 }],
  ['DoorState', { DriverFront: true }],
  ['VehicleName', 'Blitz'],
  ['ScheduledDepartureTime', '07:30:00'],
  ['Soc', null],
  ['NewField', { list: [1, 'two'] }],
];
export const SIGNALS = READINGS.map(([field, value], n) => ({ vin: VIN, field, value, ts: toMicros(at(n)) }));
export const ENVELOPES = READINGS.map(([field, value]) => ({ field, payload: lines({ value, ts: at(0) }) }));

export const RECORDS = [
  {
    data: [
      { key: 'Soc', value: { doubleValue: 71.5 } },
      { key: 'Location', value: { locationValue: { latitude: 48.1, longitude: 11.5 } } },
      { key: 'Gear', value: { shiftStateValue: 'ShiftStateD' } },
      { key: 'ScheduledDepartureTime', value: { timeValue: { hour: 7, minute: 30 } } },
      { key: 999, value: { longValue: '12' } },
    ],
  },
  { status: 'CONNECTED', connectionId: 'a' },
  { alerts: [{ name: 'BMS_a066', audiences: ['Customer'], startedAt: at(0), endedAt: at(1) }] },
  { errors: [{ name: 'unsupported', body: 'text', tags: { field: 'Soc' } }] },
].map((record) => lines({ vin: VIN, createdAt: at(2), ...record }));

export const RELAY_EVENTS = [
  { data: Object.fromEntries(READINGS) },
  { status: 'CONNECTED', networkInterface: 'wifi' },
  { isCache: true, alerts: [{ name: 'BMS_a066', audiences: ['Customer'], startedAt: at(0) }] },
].map((event) => lines({ vin: VIN, createdAt: at(2), ...event }));

const sent = READINGS.map(([field, value], n) => ({ vin: VIN, field, value, ts: at(n) }));
export const JSON_LINES = [
  Buffer.concat([lines(...sent.slice(0, 5)), ...RECORDS]),
  lines({ signals: sent }),
  lines(JSON.stringify(sent, null, 1)),
];

export const TESLAFI = lines(
  'data_id,Date,vin,display_name,state,shift_state,speed,odometer,latitude,longitude,battery_level,charging_state,charge_energy_added,elevation,driveNumber,chargeNumber',
  `1,3/24/2025 10:00:00,${VIN},Blitz,online,D,30,1000.5,48.1,11.5,80,Disconnected,0,500,1,0`,
  `2,3/24/2025 10:01 AM,${VIN},Blitz,online,D,35,1001.5,48.2,11.6,79,Disconnected,0,510,1,0`,
  `3,2025-03-24 10:05:00,${VIN},Blitz,online,,,1001.5,48.2,11.6,81,Charging,1.5,510,0,1`,
  '4,2025-03-24 11:00:00,,,asleep,,,,,,,,,,,',
);

const copy = (table: string, columns: string, ...rows: string[]): string[] => [
  `COPY public.${table} (${columns}) FROM stdin;`,
  ...rows.map((row) => row.replaceAll('|', '\t').replaceAll('@', '2025-03-04 05:')),
  '\\.',
];
export const TESLAMATE = lines(
  '-- PostgreSQL database dump',
  ...copy('cars', 'id, vin, name', `1|${VIN}|Blitz`),
  ...copy('addresses', 'id, name, city, latitude, longitude', '1|Bakery|Munich|48.1|11.5'),
  ...copy('geofences', 'id, name, latitude, longitude, radius, cost_per_unit', '1|Home|48.1|11.5|30|0.3'),
  ...copy('drives', 'id, car_id, start_date, end_date, distance, start_km', '1|1|@00:00|@10:00|5.5|1000'),
  ...copy('charging_processes', 'id, car_id, start_date, end_date, cost', '1|1|@20:00|@40:00|3.5'),
  ...copy('charges', 'id, charging_process_id, date, charge_energy_added, charger_power', '1|1|@21:00|2|11'),
  ...copy('positions', 'id, car_id, drive_id, "date", latitude, longitude, speed', '1|1|1|@01:00|48|11|50'),
  ...copy('states', 'id, car_id, state, start_date, end_date', '1|1|online|@00:00|\\N'),
  ...copy('updates', 'id, car_id, version, start_date, end_date', '1|1|2025.2|@50:00|@55:00'),
  '-- PostgreSQL database dump complete',
);

const insert = (table: string, columns: string, ...rows: string[]): string[] => [
  `CREATE TABLE \`${table}\` (`,
  ...`id ${columns}`.split(' ').map((column) => `  \`${column}\` text,`),
  ');',
  `INSERT INTO \`${table}\` VALUES`,
  // The hour from two o'clock came twice on that night.
  `${rows.map((row, n) => `(${n + 1},${row.replace(/@([\d:]+)/g, "'2024-10-27 02:$1'")})`).join(',\n')};`,
];
const MYSQLDUMP = lines(
  '-- MariaDB dump 10.19',
  ...insert('TPMS', 'CarId Datum TireId Pressure', '1,@00:00,1,2.9'),
  ...insert('car_version', 'StartDate version CarID', "@00:00,'2024.38',1"),
  ...insert('cars', 'vin display_name tesla_token', `'${VIN}','Blitz','a\\'b'`),
  ...insert(
    'charging',
    'Datum charge_energy_added charger_power CarID',
    '@10:00,0,9,1',
    '@20:00,1.5,0,1',
    '@40:00,0,9,1',
    '@50:00,1.5,0,1',
  ),
  ...insert(
    'chargingstate',
    'StartDate EndDate StartChargingID EndChargingID cost_total cost_currency CarID',
    "@10:00,@50:00,1,4,3.5,'EUR',1",
  ),
  ...insert('drivestate', 'StartDate EndDate StartPos EndPos CarID', '@58:00,@03:00,1,2,NULL'),
  ...insert(
    'pos',
    'Datum lat lng speed odometer address CarID',
    "@58:00,48.1,11.5,50,1000,'Bakery',1",
    '@03:00,48.2,11.5,0,1005.5,NULL,1',
  ),
  ...insert('state', 'StartDate state CarID', "@55:00,'asleep',1"),
  '-- Dump completed',
);
export const TESLALOGGER = [MYSQLDUMP, Buffer.from(String(MYSQLDUMP).replaceAll('\n(', '('))];
export const GEOFENCES = lines('Home, 48.137, 11.575, 30, +home', '# Work', 'Office;48,201;11,601');

const timed = (columns: string, ...rows: string[]): Buffer =>
  lines(`Timestamp (UTC),${columns}`, ...rows.map((row, n) => `"2025-03-04 05:${n}0:10",${row}`));
export const TESSIE = {
  'driving_states.csv': timed(
    'Latitude,Longitude,Shift State,Odometer (mi),Speed (mph)',
    '"48.1","11.5","P","1000.5",',
    '"48.11","11.5","D","1001.2","30"',
    '"48.12","11.5","P","1001.9","2"',
    '"48.13","11.5","P","1002.6",',
  ),
  'charging_states.csv': timed(
    'Charging State,Usable Battery Level (%),Battery Range (km),Charger Power (kW),Charger Voltage (V)',
    '"Starting","20","61.379997","0","2"',
    '"Charging","22","70","11","230"',
    '"Complete","24","80","0","2"',
  ),
  'climate_states.csv': timed(
    'Climate Enabled,Inside Temp (°C),Outside Temp (°F)',
    '"1","21.5",',
    '"0","20","50"',
  ),
  'drives.csv': lines(
    'Started At (CET),Ended At (CET),Starting Odometer (mi),Ending Odometer (mi),Distance (mi),Ending Location,Ending Saved Location,Ending Latitude,Ending Longitude,Tag',
    '2025-03-04 06:10,2025-03-04 06:20,1000.5,1001.9,1.4,"1 Ring, Munich",Home,48.12,11.5,Business',
  ),
  'charges.csv': lines(
    'Started At (CET),Ended At (CET),Odometer (km),Energy Added (kWh),Cost',
    '2025-03-04 06:10,2025-03-04 06:20,1612.4,3.1,0.93',
  ),
};

const stored = sent.map(({ field, value, ts }) => ({ vin: VIN, timestamp: ts, field, value_si: value }));
const position = {
  vin: VIN,
  timestamp: at(0),
  latitude: 48.1,
  longitude: 11.5,
  speed_mps: 9,
  odometer_m: 1e6,
};
export const EXPORTS = [
  lines(...stored),
  lines(JSON.stringify(stored, null, 1)),
  lines(
    'vin,timestamp,field,value_si,unit,type',
    `${VIN},${at(0)},Soc,71.5,%,number`,
    `${VIN},${at(1)},Gear,D,,text`,
    `${VIN},${at(2)},Location,"{""latitude"":48.1,""longitude"":11.5}",deg,json`,
  ),
  lines([position, { ...position, timestamp: at(1) }]),
  lines(Object.keys(position).join(), Object.values(position).join()),
];
export const ACCOUNT = gunzipSync(fixture('account-v1.jsonl.gz'));

export const BACKUP = fixture('backup-1.voltrail');
