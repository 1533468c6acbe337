import { PRICES } from '../usage/bill.js';
import type { FieldRules } from './schema.js';

/** When a field's value keeps changing. That, with its interval, decides what it costs. */
const HOURS_A_DAY = { driving: 1, charging: 2, awake: 4, rarely: 0 };
type Activity = keyof typeof HOURS_A_DAY;

const WAKES_A_DAY = 6;
const RARE_CHANGES_A_DAY = 4;
const DAYS_A_MONTH = 30;

/** A `delta` is in Tesla's unit for the field; metres for a location. */
const GROUPS: [changes: Activity, seconds: number, fields: string, delta?: number][] = [
  ['driving', 2, 'VehicleSpeed'],
  ['awake', 3, 'PackCurrent', 0.5],
  ['awake', 10, 'PackVoltage', 1],
  ['driving', 5, 'Location', 10],
  ['driving', 10, 'Odometer GpsHeading'],
  ['driving', 30, 'DiTorqueActualF DiTorqueActualR DiAxleSpeedF DiAxleSpeedR'],
  ['driving', 30, 'DiVBatF DiVBatR DiMotorCurrentF DiMotorCurrentR'],
  ['driving', 60, 'DiStatorTempF DiStatorTempR DiInverterTF DiInverterTR', 1],
  ['driving', 60, 'MilesToArrival MinutesToArrival'],
  ['driving', 300, 'ExpectedEnergyPercentAtTripArrival RouteTrafficMinutesDelay'],
  ['charging', 30, 'ACChargingPower DCChargingPower ACChargingEnergyIn DCChargingEnergyIn ChargeAmps'],
  ['charging', 60, 'ChargerVoltage', 2],
  ['charging', 60, 'ChargeRateMilePerHour TimeToFullCharge'],
  ['awake', 30, 'BatteryLevel Soc EnergyRemaining RatedRange'],
  ['awake', 60, 'InsideTemp OutsideTemp', 0.5],
  ['awake', 300, 'IdealBatteryRange EstBatteryRange ModuleTempMin ModuleTempMax'],
  ['awake', 300, 'BrickVoltageMin BrickVoltageMax'],
  ['awake', 300, 'TpmsPressureFl TpmsPressureFr TpmsPressureRl TpmsPressureRr', 0.02],
  ['rarely', 1, 'Gear DetailedChargeState ChargeState FastChargerPresent Locked DoorState SentryMode'],
  ['rarely', 5, 'FdWindow FpWindow RdWindow RpWindow ValetModeEnabled DriverSeatOccupied'],
  ['rarely', 5, 'ChargeLimitSoc ChargePortDoorOpen ChargerPhases FastChargerType ChargingCableType'],
  ['rarely', 5, 'ChargeCurrentRequest ChargeCurrentRequestMax'],
  ['rarely', 10, 'HvacPower ClimateKeeperMode PreconditioningEnabled BatteryHeaterOn DefrostMode'],
  ['rarely', 10, 'PowershareStatus CenterDisplay ServiceMode'],
  ['rarely', 60, 'PowershareInstantaneousPowerKW', 0.1],
  ['rarely', 30, 'HvacLeftTemperatureRequest HvacRightTemperatureRequest SeatHeaterLeft SeatHeaterRight'],
  ['rarely', 30, 'HvacFanStatus MediaPlaybackStatus MediaPlaybackSource MediaAudioVolume DestinationName'],
  ['rarely', 30, 'DestinationLocation ScheduledChargingPending ScheduledChargingStartTime'],
  ['rarely', 60, 'TpmsSoftWarnings TpmsHardWarnings Version SoftwareUpdateVersion'],
  ['rarely', 60, 'SoftwareUpdateDownloadPercentComplete SoftwareUpdateInstallationPercentComplete'],
  ['rarely', 60, 'ForwardCollisionWarning AutomaticEmergencyBrakingOff LaneDepartureAvoidance'],
  ['rarely', 60, 'BlindSpotCollisionWarningChime SettingDistanceUnit SettingTemperatureUnit'],
  ['rarely', 60, 'SettingChargeUnit Setting24HourTime SettingTirePressureUnit'],
  ['rarely', 60, 'VehicleName CarType Trim ExteriorColor RoofColor WheelType ChargePort'],
];

export const DEFAULT_FIELDS: FieldRules = Object.fromEntries(
  GROUPS.flatMap(([, seconds, fields, delta]) =>
    fields
      .split(' ')
      .map((field) => [field, { interval_seconds: seconds, ...(delta && { minimum_delta: delta }) }]),
  ),
);

/** The default fields, with those that change all the time sent `factor` times as far apart. */
function spaced(factor: number): FieldRules {
  return Object.fromEntries(
    Object.entries(DEFAULT_FIELDS).map(([field, rule]) => {
      const interval_seconds = Math.ceil(rule.interval_seconds * factor);
      return [field, ACTIVITIES.get(field) === 'rarely' ? rule : { ...rule, interval_seconds }];
    }),
  );
}

/** What an owner chooses between, in place of a rule for each field. */
export function presets(): { name: 'economy' | 'standard' | 'detailed'; fields: FieldRules }[] {
  return [
    { name: 'economy', fields: spaced(3) },
    { name: 'standard', fields: DEFAULT_FIELDS },
    { name: 'detailed', fields: spaced(1 / 2) },
  ];
}

const ACTIVITIES = new Map<string, Activity>(
  GROUPS.flatMap(([changes, , fields]) => fields.split(' ').map((field) => [field, changes] as const)),
);

/** For a car driven an hour a day and charged for two. Fields beyond the defaults count as always changing. */
export function estimateCost(fields: FieldRules): { signals_per_month: number; usd_per_month: number } {
  let daily = 0;
  for (const [field, rule] of Object.entries(fields)) {
    const busySeconds = HOURS_A_DAY[ACTIVITIES.get(field) ?? 'awake'] * 3600;
    const repeats = (HOURS_A_DAY.awake * 3600) / (rule.resend_interval_seconds ?? Number.POSITIVE_INFINITY);
    daily += WAKES_A_DAY + Math.max(busySeconds / rule.interval_seconds, repeats, RARE_CHANGES_A_DAY);
  }
  const signals = Math.round(daily * DAYS_A_MONTH);
  return { signals_per_month: signals, usd_per_month: Math.round(signals * PRICES.signals * 100) / 100 };
}
