import { z } from 'zod';
import { asCarType } from '../../../domain/signals/index.js';
import { asCoordinates, LEVEL_FIELDS } from '../../../domain/signals/readings.js';
import {
  type Column,
  carried,
  derived,
  flag,
  highest,
  measure,
  power,
  raised,
  text,
  unless,
  unreported,
} from './columns.js';

function coordinate(axis: 'latitude' | 'longitude'): Column {
  return derived(
    z.number(),
    'Degrees',
    ['Location'],
    (values) => asCoordinates(values.Location)?.[axis] ?? null,
  );
}

/** A column under its plain name, and again under the name that says its unit. */
function twin(name: string, unit: string, column: Column): Record<string, Column> {
  return { [name]: column, [`${name}_${unit}`]: column };
}

export interface Reading {
  tag: string;
  path: string;
  columns: Record<string, Column>;
}

export const READINGS: Record<string, Reading> = {
  tirePressure: {
    tag: 'Tire Pressure',
    path: 'tire-pressure',
    columns: {
      ...twin('front_left', 'pa', measure('Pa', 'TpmsPressureFl')),
      ...twin('front_right', 'pa', measure('Pa', 'TpmsPressureFr')),
      ...twin('rear_left', 'pa', measure('Pa', 'TpmsPressureRl')),
      ...twin('rear_right', 'pa', measure('Pa', 'TpmsPressureRr')),
      soft_warnings: raised('TpmsSoftWarnings'),
      hard_warnings: raised('TpmsHardWarnings'),
    },
  },
  motor: {
    tag: 'Motor',
    path: 'motor',
    columns: {
      ...twin('front_motor_temp', 'c', measure('°C', 'DiStatorTempF')),
      ...twin('rear_motor_temp', 'c', highest('°C', 'DiStatorTempR', 'DiStatorTempREL', 'DiStatorTempRER')),
      ...twin('front_motor_power', 'w', power('DiVBatF', 'DiMotorCurrentF')),
      ...twin('rear_motor_power', 'w', power('DiVBatR', 'DiMotorCurrentR')),
      ...twin(
        'inverter_temp',
        'c',
        highest('°C', 'DiInverterTF', 'DiInverterTR', 'DiInverterTREL', 'DiInverterTRER'),
      ),
    },
  },
  climate: {
    tag: 'Climate',
    path: 'climate',
    columns: {
      ...twin('inside_temp', 'c', measure('°C', 'InsideTemp')),
      ...twin('outside_temp', 'c', measure('°C', 'OutsideTemp')),
      ...twin('driver_temp_setting', 'c', measure('°C', 'HvacLeftTemperatureRequest')),
      ...twin('passenger_temp_setting', 'c', measure('°C', 'HvacRightTemperatureRequest')),
      is_climate_on: unless('HvacPower', 'Off'),
      fan_status: measure('Level', 'HvacFanStatus'),
      seat_heater_left: measure('Level', 'SeatHeaterLeft'),
      seat_heater_right: measure('Level', 'SeatHeaterRight'),
      climate_keeper_mode: text('ClimateKeeperMode'),
    },
  },
  security: {
    tag: 'Security',
    path: 'security',
    columns: {
      locked: flag('Locked'),
      sentry_mode: unless('SentryMode', 'Off'),
      sentry_state: text('SentryMode'),
      valet_mode: flag('ValetModeEnabled'),
      open_doors: raised('DoorState'),
      front_driver_window: text('FdWindow'),
      front_passenger_window: text('FpWindow'),
      rear_driver_window: text('RdWindow'),
      rear_passenger_window: text('RpWindow'),
    },
  },
  chargingTelemetry: {
    tag: 'Charging Telemetry',
    path: 'charging-telemetry',
    columns: {
      battery_level: carried(measure('Percent', ...LEVEL_FIELDS)),
      ...twin('charge_rate', 'mps', measure('Metres of range per second', 'ChargeRateMilePerHour')),
      ...twin('charger_power', 'w', highest('W', 'ACChargingPower', 'DCChargingPower')),
      ...twin('charger_voltage', 'v', measure('V', 'ChargerVoltage')),
      ...twin('charger_current', 'a', measure('A', 'ChargeAmps')),
      ...twin('charge_energy_added', 'wh', measure('Wh', 'DCChargingEnergyIn', 'ACChargingEnergyIn')),
      ...twin('time_to_full_charge', 's', measure('s', 'TimeToFullCharge')),
      charging_state: text('DetailedChargeState'),
    },
  },
  media: {
    tag: 'Media',
    path: 'media',
    columns: {
      media_playing: derived(
        z.boolean(),
        'MediaPlaybackStatus is Playing',
        ['MediaPlaybackStatus'],
        ({ MediaPlaybackStatus: status }) => (status ? status === 'Playing' : null),
      ),
      media_source: text('MediaPlaybackSource'),
      volume: measure("On the car's own scale", 'MediaAudioVolume'),
      title: text('MediaNowPlayingTitle'),
      artist: text('MediaNowPlayingArtist'),
      album: text('MediaNowPlayingAlbum'),
      station: text('MediaNowPlayingStation'),
    },
  },
  vehicleConfig: {
    tag: 'Vehicle Config',
    path: 'vehicle-config',
    columns: {
      car_type: text('CarType', asCarType),
      trim_badging: text('Trim'),
      exterior_color: text('ExteriorColor'),
      wheel_type: text('WheelType'),
      roof_color: text('RoofColor'),
      charge_port_type: text('ChargePort'),
      right_hand_drive: flag('RightHandDrive'),
      spoiler_type: unreported(z.string()),
      plg: unreported(z.boolean()),
    },
  },
  locationSnapshots: {
    tag: 'Location',
    path: 'location-snapshots',
    columns: {
      latitude: coordinate('latitude'),
      longitude: coordinate('longitude'),
      heading: carried(measure('Degrees', 'GpsHeading')),
      ...twin('speed', 'mps', carried(measure('m/s', 'VehicleSpeed'))),
    },
  },
  safety: {
    tag: 'Safety',
    path: 'safety',
    columns: {
      forward_collision_warning: text('ForwardCollisionWarning'),
      automatic_emergency_braking: unless('AutomaticEmergencyBrakingOff', true),
      blind_spot_warning: flag('BlindSpotCollisionWarningChime'),
      lane_departure_warning: text('LaneDepartureAvoidance'),
      speed_limit_warning: text('SpeedLimitWarning'),
    },
  },
  userPreferences: {
    tag: 'User Preferences',
    path: 'user-preferences',
    columns: {
      gui_distance_units: text('SettingDistanceUnit'),
      gui_temperature_units: text('SettingTemperatureUnit'),
      gui_charge_rate_units: text('SettingChargeUnit'),
      gui_tire_pressure_units: text('SettingTirePressureUnit'),
      gui_24_hour_time: flag('Setting24HourTime'),
      gui_range_display: unreported(z.string()),
    },
  },
};
