// What a car is doing and what comes next, in words.
import type { Vehicle } from '@voltrail/client';
import { signalsFrom } from '../../../../../src/domain/teslamate/input';
import { scheduledStart } from '../../../../../src/domain/teslamate/scheduled-start';
import type { Format } from '../../kit';
import { chargingPower, type Live, numberOf, textOf } from './readings';

type Words = Pick<
  Format,
  'ago' | 'distance' | 'duration' | 'percent' | 'power' | 'speed' | 'time' | 'timezone'
>;
type Car = Pick<Vehicle, 'state' | 'last_seen_at' | 'software_version'>;

export interface Status {
  doing: string;
  next: string | null;
}

export interface Update {
  stage: 'downloading' | 'ready' | 'installing';
  version: string | null;
  percent: number | null;
}

export function updateOf(live: Live, running: string | null): Update | null {
  const version = textOf(live, 'SoftwareUpdateVersion');
  // The percentages outlive an update, whose end blanks its version or makes it the car's own.
  if (live.SoftwareUpdateVersion && (!version || version.split(' ')[0] === running?.split(' ')[0]))
    return null;
  const installed = numberOf(live, 'SoftwareUpdateInstallationPercentComplete');
  const downloaded = numberOf(live, 'SoftwareUpdateDownloadPercentComplete');
  // A car that installs nothing reports 1%.
  if (installed !== null && installed > 1 && installed < 100)
    return { stage: 'installing', version, percent: installed };
  if (live.SoftwareUpdateInProgress?.value === true) return { stage: 'installing', version, percent: null };
  if (downloaded && downloaded < 100) return { stage: 'downloading', version, percent: downloaded };
  return version && downloaded === 100 ? { stage: 'ready', version, percent: null } : null;
}

/** When a countdown that the car reported ends, unless that has passed. */
function endOf(live: Live, field: string, now: number): string | null {
  const end = Date.parse(live[field]?.ts ?? '') + (numberOf(live, field) || Number.NaN) * 1000;
  return end > now ? new Date(end).toISOString() : null;
}

function driving(live: Live, words: Words, now: number): Status {
  const destination = textOf(live, 'DestinationName');
  const speed = numberOf(live, 'VehicleSpeed');
  const doing = destination ? `Driving to ${destination}` : 'Driving';
  const arrival = endOf(live, 'MinutesToArrival', now);
  const left = numberOf(live, 'MilesToArrival');
  const battery = numberOf(live, 'ExpectedEnergyPercentAtTripArrival');
  const withBattery = battery === null ? '' : ` with ${words.percent(battery)}`;
  const parts = [
    speed !== null && words.speed(speed),
    left && (destination || arrival) && `${words.distance(left)} to go`,
    arrival && `arrives at ${words.time(arrival)}${withBattery}`,
  ];
  const next = parts.filter(Boolean).join(', ');
  return { doing, next: next ? next.replace(/^arrives/, 'Arrives') : null };
}

function charging(live: Live, words: Words, now: number): Status {
  const power = chargingPower(live);
  const limit = numberOf(live, 'ChargeLimitSoc');
  const goal = limit === null ? null : words.percent(limit);
  const end = endOf(live, 'TimeToFullCharge', now);
  const doing = power ? `Charging at ${words.power(power)}` : 'Charging';
  if (!end) return { doing, next: goal && `Stops at ${goal}` };
  const left = words.duration(Math.max(60, (Date.parse(end) - now) / 1000));
  return { doing, next: `${goal ? `Reaches ${goal}` : 'Done'} in ${left}, at ${words.time(end)}` };
}

function nextStart(live: Live, words: Words, now: number): string | null {
  const start = scheduledStart({ signals: signalsFrom(live), timezone: words.timezone });
  const wait = Date.parse(start ?? '') - now;
  return wait > 0 && wait < 7 * 86_400_000 ? words.time(start) : null;
}

const KEEPING: Record<string, string> = {
  On: 'Keeping the climate on',
  Dog: 'Dog mode is on',
  Party: 'Camp mode is on',
};

const CABLE: Record<string, string> = {
  Complete: 'Plugged in, and charged to its limit',
  Stopped: 'Plugged in, but not charging',
  NoPower: 'Plugged in, but the charger gives no power',
  Starting: 'About to charge',
};

function standing(live: Live, asleep: boolean, words: Words, now: number): string | null {
  const cable = textOf(live, 'DetailedChargeState') ?? '';
  if (live.ScheduledChargingPending?.value === true && !['Disconnected', 'Complete'].includes(cable)) {
    const start = nextStart(live, words, now);
    return start ? `Charging starts at ${start}` : 'Waiting for its charging schedule';
  }
  if (asleep) return CABLE[cable] ?? null;
  const heats = ['On', 'Precondition'].includes(textOf(live, 'HvacPower') ?? '');
  return KEEPING[textOf(live, 'ClimateKeeperMode') ?? ''] ?? (heats ? 'Climate is on' : CABLE[cable]) ?? null;
}

/** `now` is in milliseconds. What the car has not reported is left unsaid. */
export function statusOf(car: Car, live: Live, words: Words, now: number): Status {
  const { state, last_seen_at } = car;
  if (state === 'driving') return driving(live, words, now);
  // A car goes offline while it installs.
  if (updateOf(live, car.software_version)?.stage === 'installing')
    return { doing: 'Updating its software', next: 'It cannot be driven until that is done' };
  if (state === 'charging') return charging(live, words, now);
  const heard = last_seen_at && `Last heard from ${words.ago(last_seen_at)}`;
  if (state === 'offline') return { doing: 'Out of reach', next: heard };
  if (state === null) return { doing: heard ? 'State unknown' : 'No word from the car yet', next: heard };
  const next = standing(live, state === 'asleep', words, now);
  if (state === 'asleep') return { doing: 'Asleep', next: next ?? 'It wakes when it is needed' };
  return { doing: state === 'parked' ? 'Parked' : 'Awake', next };
}
