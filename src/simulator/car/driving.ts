import type { Coordinates } from '../../domain/signals/index.js';
import { SECOND } from '../../domain/time.js';
import { capacityKwh, drain } from './battery.js';
import { climate, climateKw, DOORS_SHUT, reportTires, setDoor } from './cabin.js';
import { plugIn, sharePower, unplug } from './charging.js';
import { MODELS } from './models.js';
import {
  headingOn,
  legLength,
  lengthOf,
  PLACES,
  type PlaceName,
  pointOn,
  type Route,
  type Waypoint,
  waypointAt,
} from './roads.js';
import {
  between,
  type CarState,
  METRES_PER_MILE,
  numberOf,
  random,
  report,
  round,
  type Trip,
  wakeUp,
} from './state.js';
import { outsideC } from './weather.js';

const MPS_PER_MPH = 0.44704;
const HIGHWAY_MPS = 30;
const STREET_MPS = 12.5;
const ACCELERATION = 1.1;
const DRIVETRAIN_EFFICIENCY = 0.88;
const REGEN_EFFICIENCY = 0.7;
const ELECTRONICS_KW = 0.35;
const PLUG_IN_BELOW_PERCENT = 66;

export const STANDING = {
  Gear: 'ShiftStateP',
  VehicleSpeed: 0,
  DriveRail: false,
  PedalPosition: 0,
  DiStateR: 'DriveInverterStateStandby',
  DiStateF: 'DriveInverterStateStandby',
  DiTorqueActualR: 0,
  DiAxleSpeedR: 0,
  DestinationName: null,
  DestinationLocation: null,
  MilesToArrival: null,
  MinutesToArrival: null,
  ExpectedEnergyPercentAtTripArrival: null,
};

function onMap({ latitude, longitude }: Coordinates): Coordinates {
  return { latitude: round(latitude, 6), longitude: round(longitude, 6) };
}

export function reportPosition(car: CarState, point: Waypoint): void {
  report(car, {
    Location: onMap(point),
    Odometer: round(car.truth.odometerM / METRES_PER_MILE, 4),
    LocatedAtHome: car.place === car.home,
    LocatedAtWork: car.place === car.work,
  });
}

export function depart(car: CarState, { path, wayOut }: Route, destination: PlaceName | null): void {
  wakeUp(car);
  unplug(car);
  sharePower(car, 0);
  // Rush-hour traffic stretches each way of that routine to half an hour.
  const pace = between(car, 0.8, 1.08) * (car.routine === 'hour-a-day' ? 0.7 : 1);
  const lengthM = lengthOf(path);
  car.trip = {
    startedAt: car.now,
    destination,
    path,
    leg: 0,
    intoLegM: 0,
    lengthM,
    coveredM: 0,
    speedMps: 0,
    pace,
  };
  Object.assign(car, { wayOut, place: null, leaveAt: null });
  reportTires(car, 0);
  report(car, {
    ...climate(true),
    Gear: 'ShiftStateD',
    DriveRail: true,
    DiStateR: 'DriveInverterStateEnable',
    DiStateF: 'DriveInverterStateEnable',
    DoorState: DOORS_SHUT,
    Locked: false,
    DriverSeatOccupied: true,
    SentryMode: 'SentryModeStateOff',
    ClimateKeeperMode: 'ClimateKeeperModeStateOff',
    SeatHeaterLeft: outsideC(car) < 8 ? 2 : 0,
    CenterDisplay: 'DisplayStateDriving',
    MediaPlaybackStatus: 'MediaStatusPlaying',
    DestinationName: destination && PLACES[destination].name,
    DestinationLocation: destination && onMap(PLACES[destination]),
  });
}

function wantedSpeed(car: CarState, trip: Trip): number {
  const onHighway = waypointAt(trip.path, trip.leg).highway && waypointAt(trip.path, trip.leg + 1).highway;
  const redLight = !onHighway && trip.coveredM > 0 && random(car) < 0.14;
  if (redLight) return 0;
  const flow = onHighway
    ? HIGHWAY_MPS * trip.pace * between(car, 0.97, 1.03)
    : STREET_MPS * between(car, 0.8, 1.15);
  const cap = car.values.SpeedLimitMode ? numberOf(car, 'CurrentLimitMph') * MPS_PER_MPH : flow;
  return Math.min(flow, cap, 2 + Math.sqrt(trip.lengthM - trip.coveredM) * 0.8);
}

/** Force at the wheels, in newtons. Cold air is denser, and cold tyres roll harder. */
function tractionN(car: CarState, speed: number, acceleration: number): number {
  const { massKg, dragArea } = MODELS[car.model];
  const outside = outsideC(car);
  const rolling = massKg * 9.81 * 0.0095 * (1 + 0.006 * (20 - outside));
  return rolling + 0.5 * (353 / (273 + outside)) * dragArea * speed ** 2 + massKg * acceleration;
}

function move(car: CarState, trip: Trip, metres: number): void {
  trip.coveredM += metres;
  trip.intoLegM += metres;
  car.truth.odometerM += metres;
  while (trip.leg < trip.path.length - 2 && trip.intoLegM >= legLength(trip.path, trip.leg)) {
    trip.intoLegM -= legLength(trip.path, trip.leg++);
  }
}

export function stepTrip(car: CarState, trip: Trip, seconds: number): void {
  if (seconds === 0) return;
  const most = ACCELERATION * seconds;
  const change = Math.max(-1.5 * most, Math.min(most, wantedSpeed(car, trip) - trip.speedMps));
  const meanSpeed = trip.speedMps + change / 2;
  const force = tractionN(car, meanSpeed, change / seconds);
  const wheelKw = (force * meanSpeed) / 1000;
  const motorKw = wheelKw > 0 ? wheelKw / DRIVETRAIN_EFFICIENCY : wheelKw * REGEN_EFFICIENCY;
  car.drawKw = motorKw + ELECTRONICS_KW + climateKw(car);
  drain(car, (car.drawKw * seconds) / 3600, 'driving');
  if (car.drawKw < 0) car.regainedKwh -= (car.drawKw * seconds) / 3600;
  trip.speedMps += change;
  move(car, trip, Math.min(meanSpeed * seconds, trip.lengthM - trip.coveredM));

  const leftM = trip.lengthM - trip.coveredM;
  if (leftM < 0.001) {
    arrive(car, trip);
    return;
  }
  reportPosition(car, pointOn(trip.path, trip.leg, trip.intoLegM));
  report(car, {
    VehicleSpeed: round(trip.speedMps / MPS_PER_MPH, 1),
    GpsHeading: round(headingOn(trip.path, trip.leg)) % 360,
    Locked: true,
    PedalPosition: round(Math.min(100, Math.max(0, motorKw))),
    DiTorqueActualR: meanSpeed > 0 ? round(force * 0.34) : 0,
    DiAxleSpeedR: round(trip.speedMps * 28),
  });
  if (!trip.destination) return;
  report(car, {
    MilesToArrival: round(leftM / METRES_PER_MILE, 1),
    MinutesToArrival: Math.ceil(leftM / (22 * 60)),
    ExpectedEnergyPercentAtTripArrival: round(100 * (car.level - (leftM * 0.00017) / capacityKwh(car))),
  });
}

function arrive(car: CarState, trip: Trip): void {
  car.truth.drives.push({ from: trip.startedAt, to: car.now, distanceM: trip.coveredM });
  Object.assign(car, {
    trip: null,
    place: trip.destination,
    drawKw: 0,
    parkedAt: car.now,
    leaveAt: car.now + 70 * SECOND,
  });
  reportPosition(car, waypointAt(trip.path, -1));
  reportTires(car, Math.min(12, trip.coveredM / 2000));
  report(car, { ...STANDING, Locked: false, CenterDisplay: 'DisplayStateOn' });
  setDoor(car, 'DriverFront', true);
}

/** The driver locks up, plugs in where that is needed, and arms Sentry in busy places. */
export function walkAway(car: CarState): void {
  car.leaveAt = null;
  const guarded = car.place === 'mall' || car.place === 'groceries' || car.place === 'hotel';
  setDoor(car, 'DriverFront', false);
  report(car, {
    ...climate(false),
    Locked: true,
    DriverSeatOccupied: false,
    SeatHeaterLeft: 0,
    MediaPlaybackStatus: 'MediaStatusStopped',
    CenterDisplay: guarded ? 'DisplayStateSentry' : 'DisplayStateOff',
    ...(guarded && { SentryMode: 'SentryModeStateArmed' }),
  });
  if (car.cable) return;
  const isLow = car.level < (car.plugsInBelowPercent ?? PLUG_IN_BELOW_PERCENT) / 100;
  if (car.place === 'fastCharger') plugIn(car, 'dc');
  else if (car.place === car.home && isLow) plugIn(car, 'ac');
}
