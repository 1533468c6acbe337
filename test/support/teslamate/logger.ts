import { COLUMNS, INDEXES, TABLES } from './schema.js';

type Values = Record<string, string | number | boolean | null | undefined>;

export const VINS = ['5YJ3E1EA0KF000001', '5YJYGDEE0MF000002'] as const;
export const HOME = { latitude: 48.1, longitude: 11.5 };
const KWH_PER_POINT = 0.75;
const KM_PER_DEGREE = 111.2;
const ESCAPES: Record<string, string> = { '\\': '\\\\', '\t': '\\t', '\n': '\\n' };

function cell(value: Values[string]): string {
  if (value == null) return '\\N';
  if (typeof value === 'boolean') return value ? 't' : 'f';
  return typeof value === 'number' ? `${value}` : value.replace(/[\\\t\n]/g, (char) => ESCAPES[char] ?? char);
}

/** Rows as COPY text, by table. */
export class Tables {
  readonly lines = new Map([...COLUMNS.keys()].map((table): [string, string[]] => [table, []]));
  private readonly ids = new Map<string, number>();

  lastId(table: string): number {
    return this.ids.get(table) ?? 0;
  }

  add(table: string, values: Values): number {
    const id = this.lastId(table) + 1;
    this.ids.set(table, id);
    const cells = COLUMNS.get(table)?.map((column) => (column === 'id' ? id : cell(values[column])));
    this.lines.get(table)?.push(`${cells?.join('\t')}\n`);
    return id;
  }

  /** A dump that psql can load. More positions may be made while it is being written. */
  *dump(morePositions: () => boolean = () => false): Generator<string> {
    yield `--\n-- PostgreSQL database dump\n--\n${TABLES}\n`;
    for (const table of new Set(['positions', ...COLUMNS.keys()])) {
      yield `COPY public.${table} (${COLUMNS.get(table)?.join(', ')}) FROM stdin;\n`;
      do yield this.lines.get(table)?.splice(0).join('') ?? '';
      while (table === 'positions' && morePositions());
      yield '\\.\n\n';
    }
    yield `${INDEXES}\n--\n-- PostgreSQL database dump complete\n--\n`;
  }
}

export interface ChargePlan {
  kw: number;
  kwh: number;
  /** Where the car's counter stands at the first row. */
  counter?: number;
  cost?: number;
  closed?: boolean;
  /** The last row comes after the car has reset its counter. */
  resets?: boolean;
}

/** Logs one car the way TeslaMate does: streamed rows with few values, and a full one now and then. */
export class LoggedCar {
  private readonly id: number;
  private odometer = 20_000.123456;
  private northKm = 0;
  level = 70;

  constructor(
    private readonly tables: Tables,
    car: { vin: string; name: string },
    private ms: number,
    private readonly streamEveryMs: number,
  ) {
    this.id = tables.add('cars', { ...car, model: '3', efficiency: 0.15 });
    this.state('online');
    this.position();
  }

  private get date(): string {
    return new Date(this.ms).toISOString().replace('T', ' ').slice(0, -1);
  }

  private get battery(): Values {
    const [level, range] = [Math.round(this.level), (this.level * 5).toFixed(2)];
    return {
      battery_level: level,
      usable_battery_level: level,
      rated_battery_range_km: range,
      ideal_battery_range_km: range,
      outside_temp: 12.5,
      battery_heater_on: false,
    };
  }

  private position(moving: Values = {}, polled = true): number {
    return this.tables.add('positions', {
      date: this.date,
      car_id: this.id,
      latitude: (HOME.latitude + this.northKm / KM_PER_DEGREE).toFixed(6),
      longitude: (HOME.longitude + Math.sin(this.northKm) / 500).toFixed(6),
      odometer: this.odometer.toFixed(6),
      battery_level: Math.round(this.level),
      elevation: Math.round(520 + 30 * Math.sin(this.northKm / 2)),
      ...moving,
      ...(polled && {
        ...this.battery,
        est_battery_range_km: (this.level * 4.4).toFixed(2),
        inside_temp: 21.5,
        fan_status: 2,
        driver_temp_setting: 21,
        passenger_temp_setting: 21,
        is_climate_on: true,
        is_rear_defroster_on: false,
        tpms_pressure_fl: 2.9,
        tpms_pressure_fr: 2.9,
        tpms_pressure_rl: 2.8,
        tpms_pressure_rr: 2.9,
      }),
    });
  }

  private state(state: string): void {
    this.tables.add('states', { state, start_date: this.date, car_id: this.id });
  }

  wait(minutes: number, state?: 'asleep' | 'offline'): this {
    this.ms += 5_000;
    if (state) this.state(state);
    this.ms += minutes * 60_000;
    if (state) this.state('online');
    this.ms += 5_000;
    this.position();
    this.ms += 5_000;
    return this;
  }

  update(version: string): this {
    this.tables.add('updates', { start_date: this.date, end_date: this.date, version, car_id: this.id });
    return this;
  }

  /** Northwards when positive. By itself, this is distance that TeslaMate missed. */
  move(km: number): this {
    this.northKm += km;
    this.odometer += Math.abs(km);
    this.level -= (Math.abs(km) * 0.15) / KWH_PER_POINT;
    return this;
  }

  drive(km: number, { closed = true, to }: { closed?: boolean; to?: number } = {}): this {
    const drive_id = this.tables.lastId('drives') + 1;
    const start = { start_date: this.date, start_km: this.odometer.toFixed(6) };
    const start_position_id = this.position({ drive_id, speed: 0, power: 0 });
    for (let left = Math.abs(km), step = 1; left > 0; step++) {
      this.ms += this.streamEveryMs + (step % 7);
      const speed = Math.round(60 + 30 * Math.sin(this.ms / 40_000));
      const stepKm = Math.min(left, (speed * this.streamEveryMs) / 3.6e6);
      left -= stepKm;
      this.move(Math.sign(km) * stepKm);
      this.position(
        { drive_id, speed, power: Math.round(9 + 25 * Math.cos(this.ms / 9_000)) },
        step % 30 === 0,
      );
    }
    this.ms += 1_000;
    const end = closed && {
      start_position_id,
      end_position_id: this.position({ drive_id, power: 0 }),
      end_date: this.date,
      end_km: this.odometer.toFixed(6),
      distance: Math.abs(km),
      end_address_id: to,
    };
    this.tables.add('drives', { car_id: this.id, ...start, ...end });
    return this;
  }

  charge({ kw, kwh, counter = 0, cost, closed = true, resets = false }: ChargePlan): this {
    const charging_process_id = this.tables.lastId('charging_processes') + 1;
    const fast = kw > 22;
    const start = {
      start_date: this.date,
      position_id: this.position(),
      start_battery_level: Math.round(this.level),
    };
    const row = (counted: number, charger_power: number): void => {
      this.tables.add('charges', {
        ...this.battery,
        date: this.date,
        charging_process_id,
        charge_energy_added: counted.toFixed(2),
        charger_power,
        charger_voltage: fast ? 2 : 230,
        charger_actual_current: fast ? 0 : 16,
        charger_phases: fast ? null : 3,
        fast_charger_present: fast,
        conn_charge_cable: 'IEC',
        fast_charger_type: fast ? 'Tesla' : '<invalid>',
      });
    };
    const steps = Math.ceil((kwh / (kw * 0.9)) * (fast ? 180 : 60));
    this.ms += 20;
    for (let step = 0; step < steps; step++) {
      row(counter + (kwh * step) / steps, kw);
      this.ms += fast ? 20_000 : 60_000;
      this.level += kwh / steps / KWH_PER_POINT;
    }
    row(counter + kwh, closed ? 0 : kw);
    if (resets) {
      this.ms += 5_000;
      row(0, 0);
    }
    const end = closed && {
      end_date: this.date,
      end_battery_level: Math.round(this.level),
      charge_energy_added: kwh.toFixed(2),
      charge_energy_used: (kwh / 0.9).toFixed(2),
      cost,
    };
    this.tables.add('charging_processes', { car_id: this.id, ...start, ...end });
    return this;
  }
}
