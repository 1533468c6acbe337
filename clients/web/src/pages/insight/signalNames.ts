/** The signals whose own names an owner could not read, even with spaces put in. */
const NAMES: Record<string, string> = {
  VehicleSpeed: 'Speed',
  Power: 'Driving power',
  Soc: 'Usable battery level',
  EstBatteryRange: 'Estimated range',
  IdealBatteryRange: 'Ideal range',
  ChargeLimitSoc: 'Charge limit',
  ChargeAmps: 'Charging current',
  ChargeCurrentRequest: 'Charging current, as set',
  ChargeCurrentRequestMax: 'Charging current, most allowed',
  ChargeEnableRequest: 'Charging allowed',
  ChargeRateMilePerHour: 'Range added per hour',
  ChargeState: 'Charger state',
  DetailedChargeState: 'Charging state',
  ACChargingEnergyIn: 'Energy drawn on AC',
  DCChargingEnergyIn: 'Energy added to the battery',
  EstimatedHoursToChargeTermination: 'Time to the charge limit',
  BmsFullchargecomplete: 'Fully charged',
  BMSState: 'Battery state',
  DCDCEnable: 'Low-voltage converter on',
  Hvil: 'High-voltage interlock',
  BrickVoltageMax: 'Highest cell voltage',
  BrickVoltageMin: 'Lowest cell voltage',
  BrickSocMinPercent: 'Lowest cell level',
  NumBrickVoltageMax: 'Cell with the highest voltage',
  NumBrickVoltageMin: 'Cell with the lowest voltage',
  ModuleTempMax: 'Highest battery temperature',
  ModuleTempMin: 'Lowest battery temperature',
  NumModuleTempMax: 'Warmest battery module',
  NumModuleTempMin: 'Coldest battery module',
  NominalFullPackEnergyKwh: 'Energy when full',
  DriveRail: 'Ready to drive',
  PedalPosition: 'Accelerator pedal',
  CurrentLimitMph: 'Speed limit',
  MilesSinceReset: 'Distance since reset',
  SelfDrivingMilesSinceReset: 'Self-driving distance since reset',
  MilesToArrival: 'Distance to arrival',
  MinutesToArrival: 'Time to arrival',
  ExpectedEnergyPercentAtTripArrival: 'Battery level on arrival',
  RouteTrafficMinutesDelay: 'Traffic delay',
  GpsHeading: 'Heading',
  DoorState: 'Doors',
  FdWindow: 'Front window, driver',
  FpWindow: 'Front window, passenger',
  RdWindow: 'Rear window, driver',
  RpWindow: 'Rear window, passenger',
  HvacPower: 'Climate',
  HvacACEnabled: 'Air conditioning',
  HvacFanStatus: 'Fan level',
  HvacLeftTemperatureRequest: 'Temperature setting, left',
  HvacRightTemperatureRequest: 'Temperature setting, right',
  DiSlaveTorqueCmd: 'Torque asked of the second motor',
  DiTorquemotor: 'Torque asked of the motor',
  PairedPhoneKeyAndKeyFobQty: 'Paired keys',
  Setting24HourTime: '24-hour clock',
  Version: 'Software version',
  CarType: 'Model',
  Connectivity: 'Connection',
};

const MOTOR: Record<string, string> = {
  State: 'Motor state',
  HeatsinkT: 'Heat sink temperature',
  AxleSpeed: 'Axle speed',
  StatorTemp: 'Motor temperature',
  VBat: 'Motor voltage',
  MotorCurrent: 'Motor current',
  TorqueActual: 'Torque',
  InverterT: 'Inverter temperature',
};
const POSITIONS: Record<string, string> = {
  F: 'front',
  R: 'rear',
  REL: 'rear left',
  RER: 'rear right',
  Fl: 'front left',
  Fr: 'front right',
  Rl: 'rear left',
  Rr: 'rear right',
};
/** An empty word is a unit of the car's, which may not be the one shown. */
const WORDS: Record<string, string> = {
  Temp: 'temperature',
  Hvac: 'climate',
  Tpms: 'tyre',
  Tire: 'tyre',
  Gps: 'GPS',
  Pos: 'position',
  Pack: 'battery',
  Kwh: '',
  KW: '',
  Mph: '',
  Meters: '',
  Minutes: '',
  Percent: '',
  Hours: 'time',
};

/** `OverheatProtect` reads “Overheat protect”. */
export function inWords(name: string): string {
  const words = name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [name];
  const plain = (word: string): string => (/^[A-Z][a-z]+$/.test(word) ? word.toLowerCase() : word);
  const text = words
    .map((word) => (Object.hasOwn(WORDS, word) ? WORDS[word] : plain(word)))
    .filter(Boolean)
    .join(' ');
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function signalName(name: string): string {
  const [, part = '', motor = ''] = /^Di(\w+?)(F|R|REL|RER)$/.exec(name) ?? [];
  if (MOTOR[part]) return `${MOTOR[part]}, ${POSITIONS[motor]}`;
  const [, reading, tyre = ''] = /^(Tpms\w+)([FR][lr])$/.exec(name) ?? [];
  return reading ? `${inWords(reading)}, ${POSITIONS[tyre]}` : (NAMES[name] ?? inWords(name));
}

const STATES: Record<string, Record<string, string>> = {
  Gear: { P: 'Park', R: 'Reverse', N: 'Neutral', D: 'Drive' },
  Locked: { true: 'Locked', false: 'Unlocked' },
};

/** A value that is no number, in words. */
export function stateName({ name, type }: { name: string; type: string }, value: unknown): string {
  if (typeof value === 'object' && value !== null) {
    const raised = Object.entries(value).flatMap(([part, isSet]) => (isSet ? inWords(part) : []));
    return raised.join(', ') || (type === 'doors' ? 'All closed' : 'None');
  }
  const text = String(value);
  if (typeof value === 'boolean') return STATES[name]?.[text] ?? (value ? 'Yes' : 'No');
  return STATES[name]?.[text] ?? (type === 'enum' ? inWords(text) : text || 'None');
}
