import type { Tables, Value } from './tables.js';

type Row = Record<string, Value>;

export const VINS = ['5YJ3E7EB0KF000101', '5YJSA7E20HF000102'] as const;
/** Every secret in the sample holds this. */
export const MARKER = 'SECRET-MARKER';
export const HOME = 'Rue de l\'Été 7, "Hof" (a),(b); C:\\';

const MINUTE = 60_000;
const BERLIN = new Intl.DateTimeFormat('sv', {
  timeZone: 'Europe/Berlin',
  dateStyle: 'short',
  timeStyle: 'medium',
});

/** Logs one car in Berlin, a row a minute. It drives a kilometre a minute, and 1 % is 5 km or 0.75 kWh. */
export class LoggedCar {
  private time: number;
  private odometer = 20_000;
  private range = 300;

  constructor(
    private readonly tables: Tables,
    private readonly CarID: number | null,
    start: string,
  ) {
    this.time = Date.parse(start);
  }

  add(table: string, row: Row): Row {
    const rows = this.tables[table] ?? [];
    const added = { id: rows.length + 1, CarID: this.CarID, CarId: this.CarID, ...row };
    this.tables[table] = rows;
    rows.push(added);
    return added;
  }

  get date(): string {
    return BERLIN.format(this.time);
  }

  wait(minutes: number, state?: string): this {
    if (state) this.add('state', { state, StartDate: this.date });
    this.time += minutes * MINUTE;
    if (state) this.add('state', { state: 'online', StartDate: this.date });
    return this;
  }

  position(row: Row = {}): Value {
    const place = { lat: Number((52 + (this.odometer - 20_000) * 0.009).toFixed(6)), lng: 13.4 };
    const cells = {
      ...this.battery(),
      ...place,
      odometer: this.odometer,
      speed: 0,
      power: 0,
      sentry_mode: 0,
    };
    return this.add('pos', { Datum: this.date, ...cells, ...row }).id ?? null;
  }

  drive(km: number, { closed = true, to = 'Marktplatz 1' } = {}): this {
    const drive = this.add('drivestate', { StartDate: this.date, StartPos: this.position() });
    for (let done = 1; done <= km; done++) {
      this.wait(1);
      this.odometer++;
      this.range--;
      const EndPos = this.position(done < km ? { speed: 60, power: 17 } : { address: to });
      if (closed) Object.assign(drive, { EndPos, EndDate: this.date });
    }
    return this;
  }

  /** One row of `chargingstate` at 9 kW. Between its parts the car waits for an hour, and its counter starts again. */
  charge(parts: number[], row: Row = {}, { closed = true } = {}): this {
    const charge = this.add('chargingstate', { StartDate: this.date, Pos: this.position(), ...row });
    for (const [index, kwh] of parts.entries()) {
      if (index > 0) this.wait(60);
      const minutes = Math.round(kwh / 0.15);
      for (let minute = 0; minute <= minutes; minute++) {
        if (minute > 0) this.wait(1).range++;
        const { id = null } = this.add('charging', {
          Datum: this.date,
          ...this.battery(),
          charge_energy_added: (minute * 15) / 100,
          charger_power: minute < minutes || !closed ? 9 : 0,
        });
        charge.StartChargingID ??= id;
        if (closed) Object.assign(charge, { EndChargingID: id, EndDate: this.date });
      }
    }
    if (closed) charge.charge_energy_added = parts.reduce((sum, kwh) => sum + kwh);
    return this;
  }

  private battery(): Row {
    const { range } = this;
    return {
      battery_level: range / 5,
      battery_range_km: range,
      ideal_battery_range_km: range,
      outside_temp: -1.5,
    };
  }
}

export function carRow(id: number, vin: string | null, row: Row = {}): Row {
  const secrets = ['tesla_name', 'tesla_password', 'tesla_token', 'refresh_token'];
  return { id, vin, ...Object.fromEntries(secrets.map((name) => [name, `${MARKER}-${name}'),(`])), ...row };
}

/** The rows of the committed backup: two Teslas, a Komoot account and a Lucid, on the night that the clocks go back. */
export function sampleTables(): Tables {
  const tables: Tables = {
    cars: [
      carRow(1, VINS[0], { display_name: "Blå 'bil' 🚗", raven: Buffer.from([0]) }),
      carRow(2, VINS[1], { display_name: 'Second', raven: Buffer.from([1]) }),
      carRow(3, 'KOMOOT00000000003', { tesla_name: `KOMOOT:${MARKER}` }),
      carRow(4, '50EA1GBA0NA000104'),
    ],
    kvs: [{ id: 1, content: Buffer.concat([Buffer.from(MARKER), Buffer.from([0, 10, 39, 92, 200, 255])]) }],
  };
  const first = new LoggedCar(tables, 1, '2024-10-26T16:00:00Z');
  first.add('car_version', { StartDate: first.date, version: '2024.38.2 0123abcd' });
  for (const TireId of [1, 2, 3, 4])
    first.add('TPMS', { Datum: first.date, TireId, Pressure: (27 + TireId) / 10 });
  first.drive(12, { to: HOME }).wait(3).charge([3, 6], { cost_total: 2.7, cost_currency: 'CHF' });
  new LoggedCar(tables, 2, '2024-10-26T19:00:00Z').drive(5).wait(30).drive(4, { closed: false });
  for (const id of [3, 4]) new LoggedCar(tables, id, '2024-10-26T20:00:00Z').drive(2);
  first.wait(5).wait(390, 'asleep').drive(20);
  return tables;
}
