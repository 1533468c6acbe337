import { DAY, type Micros } from '../../domain/time.js';
import { climate, DOORS_SHUT, PUMPED_BAR, reportTires, skipTracks, stepTemperatures } from './cabin.js';
import { NOT_CHARGING, UNPLUGGED } from './charging.js';
import { reportPosition, STANDING } from './driving.js';
import { MODELS, type ModelName } from './models.js';
import { PLACES, type PlaceName, waypointAt } from './roads.js';
import { planDay } from './routine.js';
import { NO_UPDATE, scheduleNextUpdate, versionAt } from './software.js';
import { between, type CarState, NO_ENERGY, type Routine, type Value, wakeUp } from './state.js';
import { reportPower } from './step.js';
import { outsideC } from './weather.js';

export interface CarOptions {
  vin: string;
  name: string;
  seed: number;
  now: Micros;
  model?: ModelName;
  firmware?: string;
  signingRequired?: boolean;
  home?: PlaceName;
  work?: PlaceName;
  routine?: Routine;
  batteryPercent?: number;
  /** The zone of the car's own clock, by which its schedules run. California's by default. */
  timezone?: string;
  /** Whether AC charging slows down near a full pack. */
  acTaper?: boolean;
  /** The driver plugs in at home when the level is under this. */
  plugsInBelowPercent?: number;
  /** Each day's errands follow from the seed alone. Otherwise a command or a wake changes all later luck. */
  fixedErrands?: boolean;
}

const SETTINGS: Record<string, Value> = {
  GpsState: true,
  GpsHeading: 0,
  Locked: true,
  DoorState: DOORS_SHUT,
  FdWindow: 'WindowStateClosed',
  FpWindow: 'WindowStateClosed',
  RdWindow: 'WindowStateClosed',
  RpWindow: 'WindowStateClosed',
  SentryMode: 'SentryModeStateOff',
  CenterDisplay: 'DisplayStateOff',
  DriverSeatOccupied: false,
  DriverSeatBelt: false,
  ValetModeEnabled: false,
  GuestModeEnabled: false,
  PinToDriveEnabled: false,
  ServiceMode: false,
  RemoteStartEnabled: true,
  SpeedLimitMode: false,
  CurrentLimitMph: 85,
  PairedPhoneKeyAndKeyFobQty: 3,
  HomelinkDeviceCount: 1,
  ChargeLimitSoc: 80,
  ChargeCurrentRequest: 32,
  ChargeCurrentRequestMax: 48,
  ChargeEnableRequest: true,
  ACChargingEnergyIn: 0,
  DCChargingEnergyIn: 0,
  ScheduledChargingMode: 'ScheduledChargingModeOff',
  ScheduledChargingPending: false,
  PreconditioningEnabled: false,
  BatteryHeaterOn: false,
  HvacLeftTemperatureRequest: 21,
  HvacRightTemperatureRequest: 21,
  HvacAutoMode: 'HvacAutoModeStateOn',
  HvacSteeringWheelHeatLevel: 0,
  ClimateKeeperMode: 'ClimateKeeperModeStateOff',
  DefrostMode: 'DefrostModeStateOff',
  CabinOverheatProtectionMode: 'CabinOverheatProtectionModeStateOn',
  CabinOverheatProtectionTemperatureLimit: 'ClimateOverheatProtectionTempLimitHigh',
  SeatHeaterLeft: 0,
  SeatHeaterRight: 0,
  SeatHeaterRearLeft: 0,
  SeatHeaterRearCenter: 0,
  SeatHeaterRearRight: 0,
  TpmsHardWarnings: {},
  MediaPlaybackStatus: 'MediaStatusStopped',
  MediaPlaybackSource: 'Bluetooth',
  MediaAudioVolume: 3,
  MediaAudioVolumeIncrement: 0.5,
  MediaAudioVolumeMax: 10,
  RoofColor: 'RoofColorGlass',
  ChargePort: 'ChargePortUS',
  EuropeVehicle: false,
  RightHandDrive: false,
  SunroofInstalled: 'SunroofInstalledStateNotInstalled',
  SettingDistanceUnit: 'DistanceUnitMiles',
  SettingTemperatureUnit: 'TemperatureUnitFahrenheit',
  SettingTirePressureUnit: 'PressureUnitPsi',
  SettingChargeUnit: 'ChargeUnitPercent',
  Setting24HourTime: false,
  CruiseFollowDistance: 'FollowDistance3',
  AutomaticBlindSpotCamera: true,
  BlindSpotCollisionWarningChime: true,
  SpeedLimitWarning: 'SpeedAssistLevelDisplay',
  ForwardCollisionWarning: 'ForwardCollisionSensitivityAverage',
  LaneDepartureAvoidance: 'LaneAssistLevelAssist',
  EmergencyLaneDepartureAvoidance: true,
  AutomaticEmergencyBrakingOff: false,
};

function firstValues({ name, now, firmware, model = 'model3' }: CarOptions): Record<string, Value> {
  const { carType, trim, color, wheels } = MODELS[model];
  return {
    ...SETTINGS,
    ...STANDING,
    ...UNPLUGGED,
    ...NOT_CHARGING,
    ...NO_UPDATE,
    ...climate(false),
    VehicleName: name,
    Version: firmware ?? versionAt(now - 21 * DAY, '2025.2.5'),
    CarType: `CarType${carType}`,
    Trim: trim,
    ExteriorColor: color,
    WheelType: wheels,
  };
}

/** A used car, parked at home and awake. */
export function createCar(options: CarOptions): CarState {
  const { vin, now, home = 'sunnyvale', timezone, acTaper, plugsInBelowPercent } = options;
  const dice = { random: options.seed | 0 };
  const odometerM = Math.round(between(dice, 12_000, 60_000)) * 1000;
  const outside = outsideC({ home, now });
  const car: CarState = {
    vin,
    model: options.model ?? 'model3',
    routine: options.routine ?? 'commuter',
    signingRequired: options.signingRequired ?? true,
    home,
    work: options.work ?? 'redwoodCity',
    timezone,
    acTaper,
    plugsInBelowPercent,
    daySeed: options.fixedErrands ? options.seed : undefined,
    random: dice.random,
    bornAt: now,
    now,
    steppedAt: now,
    connectivity: 'asleep',
    awakeUntil: now,
    wakeAt: null,
    values: firstValues(options),
    sent: {},
    outbox: [],
    place: home,
    wayOut: PLACES[home].wayOut,
    parkedAt: now,
    leaveAt: null,
    trip: null,
    errands: [],
    planAt: now,
    level: (options.batteryPercent ?? 70) / 100,
    drawKw: 0,
    usedKwh: odometerM * 0.00019,
    regainedKwh: odometerM * 0.00002,
    cabinC: outside + 3,
    motorC: outside,
    packC: outside + 3,
    tiresBar: [0, 1, 2, 3].map(() => PUMPED_BAR - between(dice, 0, 0.08)),
    cable: null,
    charge: null,
    update: null,
    nextUpdateAt: now,
    track: 0,
    pins: { speedLimit: null },
    truth: { drives: [], charges: [], energyWh: { ...NO_ENERGY }, odometerM, asleepMicros: 0 },
  };
  scheduleNextUpdate(car);
  planDay(car);
  wakeUp(car);
  reportPosition(car, waypointAt(car.wayOut, 0));
  reportTires(car, 0);
  skipTracks(car, 0);
  stepTemperatures(car, 0);
  reportPower(car);
  return car;
}
