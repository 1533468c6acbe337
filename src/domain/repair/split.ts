import type { Micros } from '../time.js';
import type { ChargeRecord, DriveRecord } from '../timeline/index.js';
import { rise, rounded } from '../timeline/snapshot.js';
import type { Session } from './edit.js';
import { lastSign, retimed } from './reshape.js';
import type { Survey, Surveyor } from './survey.js';

// The first part is measured in the log and the second gets the rest, so that no total changes.

type Amount = number | null;
type Pair<T> = [T, T];

/** The first part's share, if the two amounts tell it. */
function shareOf(first: Amount, second: Amount): Amount {
  if (first === null || second === null || first + second <= 0) return null;
  return Math.min(1, Math.max(0, first / (first + second)));
}

function divide(whole: Amount, measured: Amount, share: number, signed = false): Pair<Amount> {
  if (whole === null) return [null, null];
  const wanted = measured ?? whole * share;
  const first = rounded(signed ? wanted : Math.min(whole, Math.max(0, wanted)));
  return [first, rounded(whole - first)];
}

/** A peak that the rules did not accept is none of the parts' either. */
function peak(whole: Amount, part: Amount): Amount {
  return whole === null || part === null ? null : rounded(Math.min(whole, part));
}

function splitDrive(drive: DriveRecord, [a, b]: Pair<Survey>, byTime: number): Pair<DriveRecord> {
  const cut = a.end;
  const byOdometer = drive.end_odometer_m === null ? null : rise(drive.start_odometer_m, cut.odometerM);
  const distance = divide(drive.distance_m, byOdometer, shareOf(a.trackM, b.trackM) ?? byTime);
  const byDistance = shareOf(...distance) ?? byTime;
  const byRange = shareOf(rise(cut.rangeM, drive.start_range_m), rise(drive.end_range_m, cut.rangeM));
  const measured = {
    energy_remaining: rise(cut.energyWh, a.start.energyWh),
    pack_power: a.packWh,
    range: null,
  };
  const source = drive.energy_source;
  const energy = divide(drive.energy_used_wh, source && measured[source], byRange ?? byDistance, true);
  const regen = divide(drive.energy_regen_wh, a.regenWh, byDistance);
  const odometer =
    byOdometer === null
      ? null
      : rounded(Math.min(Math.max(0, byOdometer) + (drive.start_odometer_m ?? 0), drive.end_odometer_m ?? 0));
  const part = (index: 0 | 1, { maxSpeedMps, outsideC }: Survey): DriveRecord => ({
    ...drive,
    distance_m: distance[index],
    energy_used_wh: energy[index],
    energy_regen_wh: regen[index],
    max_speed_mps: peak(drive.max_speed_mps, maxSpeedMps),
    outside_temp_avg_c: rounded(outsideC),
  });
  return [
    {
      ...part(0, a),
      end_odometer_m: odometer,
      end_latitude: cut.place?.latitude ?? null,
      end_longitude: cut.place?.longitude ?? null,
      end_battery_level: cut.level,
      end_range_m: rounded(cut.rangeM),
    },
    {
      ...part(1, b),
      start_odometer_m: odometer,
      start_latitude: cut.place?.latitude ?? null,
      start_longitude: cut.place?.longitude ?? null,
      start_battery_level: cut.level,
      start_range_m: rounded(cut.rangeM),
    },
  ];
}

function splitCharge(charge: ChargeRecord, [a, b]: Pair<Survey>, byTime: number): Pair<ChargeRecord> {
  const cut = a.end;
  const byLevel = shareOf(
    rise(charge.start_battery_level, cut.level),
    rise(cut.level, charge.end_battery_level),
  );
  const measured = {
    counter: a.addedWh,
    energy_remaining: rise(a.start.energyWh, cut.energyWh),
    power: null,
    level: null,
  };
  const source = charge.energy_source;
  const share = shareOf(a.chargerWh, b.chargerWh) ?? byLevel ?? byTime;
  const added = divide(charge.energy_added_wh, source && measured[source], share);
  const drawn = divide(charge.energy_drawn_wh, a.drawnWh || null, shareOf(...added) ?? share);
  const part = (index: 0 | 1, { maxChargeW, outsideC }: Survey): ChargeRecord => ({
    ...charge,
    energy_added_wh: added[index],
    energy_drawn_wh: drawn[index],
    max_power_w: peak(charge.max_power_w, maxChargeW),
    outside_temp_avg_c: rounded(outsideC),
  });
  return [
    { ...part(0, a), end_battery_level: cut.level, end_range_m: rounded(cut.rangeM) },
    { ...part(1, b), start_battery_level: cut.level, start_range_m: rounded(cut.rangeM) },
  ];
}

/** `at` lies strictly inside the record. */
export async function split(record: Session, at: Micros, surveyOf: Surveyor): Promise<Pair<Session>> {
  const until = lastSign(record);
  const surveys: Pair<Survey> = [await surveyOf(record.started_at, at), await surveyOf(at, until)];
  const byTime = (at - record.started_at) / (until - record.started_at);
  const [first, second] =
    record.kind === 'drive' ? splitDrive(record, surveys, byTime) : splitCharge(record, surveys, byTime);
  return [retimed({ ...first, ended_at: at }), retimed({ ...second, started_at: at }, until)];
}
