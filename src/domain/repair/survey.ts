import { distanceBetween } from '../geometry.js';
import { withoutWild } from '../motion/index.js';
import type { Sample } from '../signals/types.js';
import type { Micros } from '../time.js';
import { type Car, hear, UNKNOWN_CAR } from '../timeline/car.js';
import { counterGain, readCounter, startCounter } from '../timeline/counter.js';
import { type Frame, readFrame } from '../timeline/frame.js';
import { EMPTY_INTEGRAL, integrate, mean, total } from '../timeline/integral.js';
import { completed, type Snapshot, snapshot } from '../timeline/snapshot.js';

/** What the log shows of a stretch of time, whatever the rules made of it. */
export interface Survey {
  start: Snapshot;
  end: Snapshot;
  trackM: number;
  maxSpeedMps: number | null;
  /** Out of the pack, net. */
  packWh: number | null;
  regenWh: number | null;
  chargerWh: number | null;
  maxChargeW: number | null;
  addedWh: number | null;
  drawnWh: number | null;
  outsideC: number | null;
}

export type Surveyor = (from: Micros, to: Micros) => Promise<Survey>;

export function greatest(values: (number | null | undefined)[]): number | null {
  return values.reduce<number | null>((most, one) => (one == null ? most : Math.max(most ?? one, one)), null);
}

function framesOf(samples: readonly Sample[]): [Micros, Frame][] {
  const frames: [Micros, Frame][] = [];
  let first = 0;
  samples.forEach(({ ts }, index) => {
    if (samples[index + 1]?.ts === ts) return;
    const frame = readFrame(samples.slice(first, index + 1));
    first = index + 1;
    if (frame) frames.push([ts, frame]);
  });
  return frames;
}

function chargerW({ acW, dcW }: Car): number | null {
  return greatest([acW, dcW]);
}

/** `samples` are in time order: each field's last one before `from`, then all up to and including `to`. */
export function survey(samples: readonly Sample[], from: Micros, to: Micros): Survey {
  const frames = framesOf(withoutWild(samples));
  let car = UNKNOWN_CAR;
  for (const [ts, frame] of frames) if (ts <= from) car = hear(car, frame, ts, Infinity);

  let start = snapshot(car);
  let added = startCounter(car.addedWh, from, car.countersStale);
  let drawn = startCounter(car.drawnWh, from, car.countersStale);
  let [pack, regen, charger, outside] = [EMPTY_INTEGRAL, EMPTY_INTEGRAL, EMPTY_INTEGRAL, EMPTY_INTEGRAL];
  let [maxSpeedMps, maxChargeW, trackM, heldSince] = [car.speedMps, chargerW(car), 0, from];
  const holdUntil = (ts: Micros): void => {
    const span = ts - heldSince;
    pack = integrate(pack, car.packW, span);
    regen = integrate(regen, car.packW === null ? null : Math.max(0, -car.packW), span);
    charger = integrate(charger, chargerW(car), span);
    outside = integrate(outside, car.outsideC, span);
    heldSince = ts;
  };

  for (const [ts, frame] of frames) {
    if (ts <= from) continue;
    holdUntil(ts);
    if (frame.Location && car.place) trackM += distanceBetween(car.place.value, frame.Location);
    car = hear(car, frame, ts, Infinity);
    start = completed(start, snapshot(car));
    maxSpeedMps = greatest([maxSpeedMps, frame.VehicleSpeed]);
    maxChargeW = greatest([maxChargeW, chargerW(car) || (car.packW && -car.packW)]);
    added = readCounter(added, frame.DCChargingEnergyIn, ts, maxChargeW ?? 0);
    drawn = readCounter(drawn, frame.ACChargingEnergyIn, ts, maxChargeW ?? 0);
  }
  holdUntil(to);
  const peakW = Math.max(0, maxChargeW ?? 0);
  return {
    start,
    end: snapshot(car),
    trackM,
    maxSpeedMps,
    packWh: total(pack),
    regenWh: total(regen),
    chargerWh: total(charger),
    maxChargeW: peakW || null,
    // With no power to judge the counters by, they are believed.
    addedWh: counterGain(added, peakW || Number.MAX_SAFE_INTEGER),
    drawnWh: counterGain(drawn, peakW || Number.MAX_SAFE_INTEGER),
    outsideC: mean(outside),
  };
}
