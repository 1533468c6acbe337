import { DAY, type Micros } from '../time.js';
import { median } from './statistics.js';

const ATMOSPHERE_PA = 101_325;
const ZERO_C = 273.15;
const REFERENCE_C = 20;
const TOP_UP_PA = 15_000;
const MIN_READINGS = 5;
const MIN_SPAN: Micros = 6 * DAY;
/** About three times what a sound tyre loses. */
const LEAK_PA_PER_DAY = 700;
/** Four steps of the sensor. */
const MIN_LOSS_PA = 10_000;

export interface TyreReading {
  ts: Micros;
  pa: number;
  outsideC: number;
}

export interface TyreTrend {
  correctedPa: number | null;
  lossPaPerDay: number | null;
  leaking: boolean | null;
  readings: number;
}

/** The gauge pressure that the same air would have at 20 °C. */
function correctedPressure({ pa, outsideC }: TyreReading): number {
  return ((pa + ATMOSPHERE_PA) * (REFERENCE_C + ZERO_C)) / (outsideC + ZERO_C) - ATMOSPHERE_PA;
}

/** A rise that lasts, unlike one reading of a warm tyre. */
function lastTopUp(pressures: readonly number[]): number {
  const lasts = (index: number): boolean => {
    const after = pressures.slice(index, index + 2);
    const before = pressures.slice(Math.max(0, index - 2), index);
    return index > 0 && after.length === 2 && Math.min(...after) - Math.max(...before) >= TOP_UP_PA;
  };
  const index = pressures.findLastIndex((_, at) => lasts(at));
  return Math.max(0, index);
}

/** The median slope between all pairs of readings (Theil–Sen) since the last top-up. Oldest first. */
export function tyreTrend(readings: readonly TyreReading[]): TyreTrend {
  const all = readings.map((reading) => ({ ts: reading.ts, pa: correctedPressure(reading) }));
  const points = all.slice(lastTopUp(all.map(({ pa }) => pa)));
  const known = { correctedPa: points.at(-1)?.pa ?? null, readings: points.length };
  const span = (points.at(-1)?.ts ?? 0) - (points[0]?.ts ?? 0);
  const loss = median(
    points.flatMap((a, index) => points.slice(index + 1).map((b) => ((a.pa - b.pa) * DAY) / (b.ts - a.ts))),
  );
  if (loss === null || points.length < MIN_READINGS || span < MIN_SPAN)
    return { ...known, lossPaPerDay: null, leaking: null };
  const leaking = loss >= LEAK_PA_PER_DAY && (loss * span) / DAY >= MIN_LOSS_PA;
  return { ...known, lossPaPerDay: loss, leaking };
}
