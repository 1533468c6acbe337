import { type CarState, numberOf, report, round, type Value } from './state.js';
import { outsideC } from './weather.js';

export const DOORS_SHUT = {
  DriverFront: false,
  DriverRear: false,
  PassengerFront: false,
  PassengerRear: false,
  TrunkFront: false,
  TrunkRear: false,
};
export type Door = keyof typeof DOORS_SHUT;

const TIRES = ['Fl', 'Fr', 'Rl', 'Rr'];
export const WARNING_KEYS = ['front_left', 'front_right', 'rear_left', 'rear_right'];
const LOW_TIRE_BAR = 2.45;
export const PUMPED_BAR = 2.9;

const TRACKS = [
  { artist: 'Claude Debussy', title: 'Clair de lune', album: 'Suite bergamasque', seconds: 302 },
  { artist: 'Scott Joplin', title: 'Maple Leaf Rag', album: 'Piano Rags', seconds: 195 },
  { artist: 'Antonio Vivaldi', title: 'Spring', album: 'The Four Seasons', seconds: 615 },
  { artist: 'Erik Satie', title: 'Gymnopédie No. 1', album: 'Trois Gymnopédies', seconds: 210 },
  { artist: 'Gustav Holst', title: 'Jupiter', album: 'The Planets', seconds: 470 },
  { artist: 'Edvard Grieg', title: 'Morning Mood', album: 'Peer Gynt', seconds: 245 },
];

export function isOpen(car: CarState, door: Door): boolean {
  return (car.values.DoorState as Record<Door, boolean>)[door];
}

export function setDoor(car: CarState, door: Door, open: boolean): void {
  report(car, { DoorState: { ...(car.values.DoorState as Record<Door, boolean>), [door]: open } });
}

export const isClimateOn = (car: CarState): boolean => car.values.HvacPower !== 'HvacPowerStateOff';
export const isSentryOn = (car: CarState): boolean => car.values.SentryMode !== 'SentryModeStateOff';

export function climate(on: boolean): Record<string, Value> {
  const fan = on ? 3 : 0;
  return {
    HvacPower: `HvacPowerState${on ? 'On' : 'Off'}`,
    HvacACEnabled: on,
    HvacFanSpeed: fan,
    HvacFanStatus: fan,
  };
}

/** Heating costs more than cooling. */
export function climateKw(car: CarState): number {
  if (!isClimateOn(car)) return 0;
  const rise = numberOf(car, 'HvacLeftTemperatureRequest') - outsideC(car);
  return 0.3 + (rise > 0 ? 0.16 * rise : -0.12 * rise);
}

export function skipTracks(car: CarState, count: number): undefined {
  car.track = (car.track + count + TRACKS.length) % TRACKS.length;
  const track = TRACKS[car.track];
  if (!track) return;
  report(car, {
    MediaNowPlayingArtist: track.artist,
    MediaNowPlayingTitle: track.title,
    MediaNowPlayingAlbum: track.album,
    MediaNowPlayingDuration: track.seconds * 1000,
    MediaNowPlayingElapsed: 0,
  });
}

export function stepMedia(car: CarState, seconds: number): void {
  if (car.values.MediaPlaybackStatus !== 'MediaStatusPlaying') return;
  const elapsed = numberOf(car, 'MediaNowPlayingElapsed') + Math.round(seconds * 1000);
  if (elapsed >= numberOf(car, 'MediaNowPlayingDuration')) skipTracks(car, 1);
  else report(car, { MediaNowPlayingElapsed: elapsed });
}

/** Cabin, motors and pack each drift towards where their load would hold them. */
export function stepTemperatures(car: CarState, hours: number): void {
  const outside = outsideC(car);
  const towards = (from: number, to: number, lagHours: number): number =>
    to + (from - to) * Math.exp(-hours / lagHours);
  const load = Math.abs(car.drawKw);
  car.cabinC = isClimateOn(car)
    ? towards(car.cabinC, numberOf(car, 'HvacLeftTemperatureRequest'), 0.1)
    : towards(car.cabinC, outside + 3, 1);
  car.motorC = towards(car.motorC, car.trip ? outside + 20 + 1.3 * load : outside, car.trip ? 0.2 : 1);
  car.packC = towards(car.packC, Math.min(55, outside + 3 + 0.8 * load), load > 3 ? 0.6 : 4);
  report(car, {
    OutsideTemp: round(outside * 2) / 2,
    InsideTemp: round(car.cabinC * 2) / 2,
    DiStatorTempR: round(car.motorC),
    DiStatorTempF: round(outside + (car.motorC - outside) * 0.7),
    DiInverterTR: round(outside + (car.motorC - outside) * 0.45),
    DiInverterTF: round(outside + (car.motorC - outside) * 0.35),
    DiHeatsinkTR: round(outside + (car.motorC - outside) * 0.3),
    DiHeatsinkTF: round(outside + (car.motorC - outside) * 0.25),
    ModuleTempMax: round(car.packC + 1),
    ModuleTempMin: round(car.packC - 1),
  });
}

/** The sensors speak only when the wheels have turned. Pressure follows the air's temperature. */
export function reportTires(car: CarState, warmedC: number): void {
  const warnings: Record<string, boolean> = {};
  car.tiresBar.forEach((cold, index) => {
    const bar = ((cold + 1) * (273 + outsideC(car) + warmedC)) / 288 - 1;
    report(car, { [`TpmsPressure${TIRES[index]}`]: round(round(bar * 40) / 40, 3) });
    if (bar < LOW_TIRE_BAR) warnings[WARNING_KEYS[index] ?? ''] = true;
  });
  report(car, { TpmsSoftWarnings: warnings });
}

/** A day's loss of air. The rear left tyre has a slow leak, and all are pumped up once it is low. */
export function leakAir(car: CarState): void {
  const pump = car.tiresBar.some((bar) => bar < LOW_TIRE_BAR);
  car.tiresBar = car.tiresBar.map((bar, index) => (pump ? PUMPED_BAR : bar - (index === 2 ? 0.007 : 0.002)));
}
