import { tyreTrend } from '../../../domain/battery/index.js';
import { addDays, localDate, startOfDay } from '../../../domain/calendar.js';
import { asNumber } from '../../../domain/signals/readings.js';
import type { Micros } from '../../../domain/time.js';
import type { SignalLog } from '../../../signals/index.js';
import type { TireTrend } from './schema.js';

const DAYS = 30;
const TIRES = [
  ['front_left', 'TpmsPressureFl'],
  ['front_right', 'TpmsPressureFr'],
  ['rear_left', 'TpmsPressureRl'],
  ['rear_right', 'TpmsPressureRr'],
] as const;
const FIELDS = TIRES.map(([, field]) => field);

/** Goes by each day's first reading, when the tyre is nearest to the outside temperature. */
export async function tireTrends(
  log: SignalLog,
  vehicleId: number,
  end: Micros,
  zone: string,
): Promise<TireTrend[]> {
  const lastDay = localDate(end, zone);
  const days = [];
  for (let ago = DAYS - 1; ago >= 0; ago--) {
    const from = startOfDay(addDays(lastDay, -ago), zone);
    const to = startOfDay(addDays(lastDay, 1 - ago), zone);
    days.push(await log.read(vehicleId, FIELDS, { from, to, limitPerField: 1 }));
  }
  const trends: TireTrend[] = [];
  for (const [tire, field] of TIRES) {
    const samples = days.flatMap((day) => day.get(field) ?? []);
    if (samples.length === 0) continue;
    const times = samples.map(({ ts }) => ts);
    const weather = await log.valuesAt(vehicleId, ['OutsideTemp'], times);
    const trend = tyreTrend(
      samples.flatMap(({ ts, value }, index) => {
        const pa = asNumber(value);
        const outsideC = asNumber(weather[index]?.OutsideTemp);
        // A sensor that is asleep reports zero.
        return !pa || outsideC === null ? [] : { ts, pa, outsideC };
      }),
    );
    trends.push({
      tire,
      corrected_pressure_pa: trend.correctedPa,
      loss_pa_per_day: trend.lossPaPerDay,
      leaking: trend.leaking,
      reading_count: trend.readings,
    });
  }
  return trends;
}
