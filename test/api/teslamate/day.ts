// One car's day, in Tesla's units and in round numbers, so that every reply can be worked out by hand.
import type { RawSignal } from '../../support/app.js';

export const HOME = { latitude: 52.5, longitude: 13.4 };
export const OFFICE = { latitude: 52.645, longitude: 13.4 };
export const NOW = '2026-03-02T20:32:00Z';

type Frame = [clock: string, values: object];

export const signalsOf = (vin: string, frames: Frame[]): RawSignal[] =>
  frames.flatMap(([clock, values]) =>
    Object.entries(values).map(([field, value]) => ({ vin, field, value, ts: `2026-03-02T${clock}:00Z` })),
  );

const level = (percent: number) => ({
  BatteryLevel: percent,
  Soc: percent,
  RatedRange: 3 * percent,
  EnergyRemaining: 0.75 * percent,
});
const state = (name: string) => ({ DetailedChargeState: `DetailedChargeState${name}` });
const UNPLUGGED = { ...state('Disconnected'), ACChargingPower: 0, DCChargingPower: 0, ChargeAmps: 0 };

/** Ten miles in twenty minutes, with 3 kWh. */
export function drive(hour: string, odometer: number, percent: number, from = HOME, to = OFFICE): Frame[] {
  const halfway = { ...from, latitude: (from.latitude + to.latitude) / 2 };
  return [
    [
      `${hour}:00`,
      { Gear: 'ShiftStateD', Location: from, VehicleSpeed: 20, Odometer: odometer, ...level(percent) },
    ],
    [`${hour}:00`, { PackVoltage: 400, PackCurrent: -101 }],
    [
      `${hour}:10`,
      { Location: halfway, VehicleSpeed: 65, Odometer: odometer + 5, PackCurrent: 49, ...level(percent - 2) },
    ],
    [
      `${hour}:20`,
      {
        Gear: 'ShiftStateP',
        Location: to,
        VehicleSpeed: 0,
        Odometer: odometer + 10,
        PackCurrent: 0,
        ...level(percent - 4),
      },
    ],
  ];
}

export const DAY: Frame[] = [
  [
    '06:00',
    {
      ...{ VehicleName: 'Nova', Version: '2026.2.1', ExteriorColor: 'DeepBlue', WheelType: 'Pinwheel18' },
      ...{ Gear: 'ShiftStateP', Location: HOME, Odometer: 1000, ...level(44), ...UNPLUGGED },
      ...{ InsideTemp: 20, OutsideTemp: 10, HvacLeftTemperatureRequest: 21.5, HvacFanStatus: 3 },
      ...{ Locked: true, TpmsPressureFl: 2.9, CenterDisplay: 'DisplayStateSentry', BatteryHeaterOn: true },
    },
  ],
  ...drive('07', 1000, 44),
  // Three phases' worth of power, from a car that does not say how many it has.
  ['09:00', { ...state('Charging'), ACChargingPower: 11.2, ChargeAmps: 16.2, ChargerVoltage: 230.4 }],
  ['09:00', { DCChargingEnergyIn: 0, ACChargingEnergyIn: 0, ChargingCableType: 'CableTypeIEC' }],
  ['10:30', { DCChargingEnergyIn: 15, ACChargingEnergyIn: 16.8, ...level(60) }],
  ['12:00', { DCChargingEnergyIn: 30, ACChargingEnergyIn: 33.6, ...level(80), ...UNPLUGGED }],
  ['13:00', { SoftwareUpdateVersion: '2026.8.3' }],
  ['14:00', { Version: '2026.8.3' }],
  ['15:00', { SoftwareUpdateVersion: '2026.14.1' }],
  ...drive('17', 1010, 80, OFFICE, HOME),
  [
    '20:00',
    {
      ...state('Charging'),
      ACChargingPower: 3.6,
      ChargeAmps: 15.7,
      DCChargingEnergyIn: 0,
      ACChargingEnergyIn: 0,
    },
  ],
  ['20:30', { DCChargingEnergyIn: 1.5, ACChargingEnergyIn: 1.8, ...level(78) }],
];

export const SUPERCHARGE: Frame[] = [
  [
    '08:00',
    { ...state('Charging'), DCChargingPower: 90, DCChargingEnergyIn: 0, ChargerPhases: 3, ...level(20) },
  ],
  ['08:00', { FastChargerPresent: true, FastChargerType: 'FastChargerSupercharger' }],
  ['08:20', { DCChargingEnergyIn: 30, ...level(60), ...UNPLUGGED }],
];
