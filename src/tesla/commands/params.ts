import { z } from 'zod';

/** Unknown keys are refused: Tesla would ignore a misspelt one and still act. */
export const params = z.strictObject;

export const NONE = params({});

/** A value that the command's name already settles. A caller may repeat it, but not contradict it. */
export function fixed<const Value extends string | number | boolean>(
  value: Value,
): z.ZodDefault<z.ZodLiteral<Value>> {
  return z.literal(value).default(value as z.core.util.NoUndefined<Value>);
}

export function between(min: number, max: number): z.ZodInt {
  return z.int().min(min).max(max);
}

export const Pin = z
  .string()
  .regex(/^\d{4}$/, 'Expected four digits')
  .meta({ writeOnly: true });

export const Latitude = z.number().min(-90).max(90);
export const Longitude = z.number().min(-180).max(180);
const MinuteOfDay = between(0, 1439).describe("Minutes after the car's local midnight");
export const TeslaId = z.int().min(0);

const Celsius = z.number().min(15).max(32).describe('°C');

export const Temperatures = params({ driver_temp: Celsius.optional(), passenger_temp: Celsius.optional() })
  .refine((given) => (given.driver_temp ?? given.passenger_temp) !== undefined, {
    path: ['driver_temp'],
    error: 'Give driver_temp, passenger_temp or both',
  })
  // The proxy takes a missing side as 0 °C.
  .transform(({ driver_temp, passenger_temp }) => ({
    driver_temp: driver_temp ?? passenger_temp,
    passenger_temp: passenger_temp ?? driver_temp,
  }));

export const SeatHeater = params({
  heater: between(0, 5)
    .optional()
    .describe('0 front left, 1 front right, 2 rear left, 4 rear centre, 5 rear right'),
  seat_position: between(0, 8).optional().describe('In place of `heater`; also reaches the third row'),
  level: between(0, 3),
})
  .refine(
    ({ heater, seat_position }) => new Set([heater, seat_position].filter(Number.isInteger)).size === 1,
    { path: ['heater'], error: 'Name one seat, as heater or seat_position' },
  )
  // The proxy reads `seat_position`, and the unsigned API `heater`.
  .transform(({ heater, seat_position, level }) => ({
    heater: heater ?? seat_position,
    seat_position: seat_position ?? heater,
    level,
  }));

export const OverheatTemperature = params({
  cop_activation_temp: between(0, 2).optional().describe('0 low, 1 medium, 2 high'),
  cop_temp: between(0, 2).optional().describe("The vendor's name for `cop_activation_temp`"),
})
  .refine((given) => new Set(Object.values(given).filter(Number.isInteger)).size === 1, {
    path: ['cop_activation_temp'],
    error: 'Give one level, as cop_activation_temp or cop_temp',
  })
  .transform((given) => ({ cop_temp: given.cop_activation_temp ?? given.cop_temp }));

export const FrontSeat = between(1, 2).describe('1 front left, 2 front right');

export const PinSwitch = params({ on: z.boolean(), password: Pin.optional() });

export const ValetMode = PinSwitch.refine(({ on, password }) => !on || password !== undefined, {
  path: ['password'],
  error: 'Valet mode needs a four-digit PIN',
});

export const RemoteStart = params({
  password: z
    .string()
    .optional()
    .meta({ deprecated: true, writeOnly: true, description: 'Discarded: the vendor needs none' }),
}).transform(() => ({}));

export const ScheduledCharging = params({ enable: z.boolean(), time: MinuteOfDay.optional() }).refine(
  ({ enable, time }) => !enable || time !== undefined,
  { path: ['time'], error: 'Needed when enable is true' },
);

export const ScheduledDeparture = params({
  enable: z.boolean(),
  departure_time: MinuteOfDay.optional(),
  end_off_peak_time: MinuteOfDay.optional(),
  preconditioning_enabled: z.boolean().optional(),
  preconditioning_weekdays_only: z.boolean().optional(),
  off_peak_charging_enabled: z.boolean().optional(),
  off_peak_charging_weekdays_only: z.boolean().optional(),
}).refine(({ enable, departure_time }) => !enable || departure_time !== undefined, {
  path: ['departure_time'],
  error: 'Needed when enable is true',
});

const DAY = '(Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday|All|Weekdays)';

const schedule = {
  days_of_week: z
    .string()
    .max(100)
    .regex(new RegExp(`^${DAY}(,${DAY})*$`), 'Expected All, Weekdays or days such as Monday,Friday')
    .describe('All, Weekdays or days such as Monday,Friday'),
  enabled: z.boolean().default(true),
  lat: Latitude,
  lon: Longitude,
  id: TeslaId.optional().describe('Replaces the schedule with this id'),
  one_time: z.boolean().optional(),
};

export const PreconditionSchedule = params({ ...schedule, precondition_time: MinuteOfDay });

export const ChargeSchedule = params({
  ...schedule,
  start_enabled: z.boolean().optional().describe('Default: whether start_time is given'),
  start_time: MinuteOfDay.optional(),
  end_enabled: z.boolean().optional().describe('Default: whether end_time is given'),
  end_time: MinuteOfDay.optional(),
})
  .refine((given) => !given.start_enabled || given.start_time !== undefined, {
    path: ['start_time'],
    error: 'Needed when start_enabled is true',
  })
  .refine((given) => !given.end_enabled || given.end_time !== undefined, {
    path: ['end_time'],
    error: 'Needed when end_enabled is true',
  })
  .refine((given) => (given.start_time ?? given.end_time) !== undefined, {
    path: ['start_time'],
    error: 'Give start_time, end_time or both',
  })
  .transform((given) => ({
    ...given,
    start_enabled: given.start_enabled ?? given.start_time !== undefined,
    end_enabled: given.end_enabled ?? given.end_time !== undefined,
  }));

export const Destination = params({
  type: fixed('share_ext_content_raw'),
  value: params({ 'android.intent.extra.TEXT': z.string().min(1).max(2000).describe('An address') }).describe(
    'Where to go',
  ),
  locale: z.string().min(2).max(35).default('en-US'),
  timestamp_ms: z
    .union([z.int().min(0), z.string().regex(/^\d{1,16}$/)])
    .optional()
    .describe('Default: now'),
});

/** In the order of their numbers in a signed command. */
export const PARENTAL_SETTINGS = [
  'SpeedLimit',
  'Acceleration',
  'SafetyFeatures',
  'Curfew',
  'BrowserBlocked',
  'TheaterBlocked',
  'ArcadeBlocked',
];
