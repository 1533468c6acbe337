import { sum } from '../../../../../domain/battery/statistics.js';
import type { Activity } from '../../../../../domain/polling/activity.js';
import { newsIn } from '../../../../../domain/polling/news.js';
import type { Signal } from '../../../../../domain/signals/index.js';
import { UNITS } from '../../../../../domain/signals/units.js';
import type { CsvRow } from '../../../../../signals/files/index.js';
import type { SourceVehicle } from '../../source.js';
import { numberIn, textIn } from '../cells.js';

/** A figure beyond the unit's limit is no reading, and would overflow the totals. */
function plausible(row: CsvRow, column: string, { limit }: { limit: number }): number | undefined {
  const value = numberIn(row, column);
  return value !== undefined && Math.abs(value) <= limit ? value : undefined;
}

function activityOf(readings: Signal[]): Activity {
  const reading = (name: string): string => String(readings.find(({ field }) => field === name)?.value);
  if (['D', 'R', 'N'].includes(reading('Gear'))) return 'driving';
  return ['Starting', 'Charging'].includes(reading('DetailedChargeState')) ? 'charging' : 'idle';
}

/** Follows one car through a file, in the order of time. */
export class CarLog {
  private readonly known = new Map<string, Signal>();
  /** The odometer's first and last miles, by TeslaFi's drive number. Null while the file numbers none. */
  private drives: Map<number, { first?: number | undefined; last?: number | undefined }> | null = null;
  /** The last kWh added, by TeslaFi's charge number. */
  private charges: Map<number, number> | null = null;
  private name: string | null = null;

  constructor(private readonly vin: string) {}

  /** Counts a row, and gives those of its readings that the poller would have stored. */
  take(row: CsvRow, readings: Signal[]): Signal[] {
    this.count(row);
    const news = newsIn(readings, this.known, activityOf(readings));
    for (const signal of news) this.known.set(signal.field, signal);
    return news;
  }

  totals(): SourceVehicle {
    const { vin, name, drives, charges } = this;
    const miles = drives && sum([...drives.values()], ({ first = 0, last = 0 }) => last - first);
    return {
      vin,
      name,
      drives: drives?.size ?? null,
      distance_m: miles === null ? null : Math.round(miles * UNITS.mi.factor),
      charges: charges?.size ?? null,
      energy_added_wh: charges && Math.round(sum([...charges.values()], (kwh) => kwh) * UNITS.kWh.factor),
    };
  }

  private count(row: CsvRow): void {
    this.name = textIn(row, 'display_name') ?? this.name;
    const drive = numberIn(row, 'drivenumber') ?? numberIn(row, 'drive_number');
    const charge = numberIn(row, 'chargenumber') ?? numberIn(row, 'charge_number');
    if (drive !== undefined) this.drives ??= new Map();
    if (charge !== undefined) this.charges ??= new Map();
    if (drive) {
      const miles = plausible(row, 'odometer', UNITS.mi) || undefined;
      const { first = miles, last } = this.drives?.get(drive) ?? {};
      this.drives?.set(drive, { first, last: miles ?? last });
    }
    if (charge)
      this.charges?.set(
        charge,
        plausible(row, 'charge_energy_added', UNITS.kWh) ?? this.charges.get(charge) ?? 0,
      );
  }
}
