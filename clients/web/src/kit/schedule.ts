// A cron expression as days and a time. One that does not fit is kept as it is written.
import { type Fields, type FormValues, labelIn, optionsOf, WEEKDAYS } from './fields';
import { listOf } from './narrow';

const DAY_NAMES = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];
const WEEKS = { daily: '1,2,3,4,5,6,7', weekdays: '1,2,3,4,5', weekends: '6,7' };
const REPEATS = optionsOf({
  daily: 'Every day',
  weekdays: 'Weekdays',
  weekends: 'Weekends',
  days: 'Chosen days',
  monthly: 'Once a month',
  cron: 'Other (advanced)',
});
type Repeat = (typeof REPEATS)[number]['value'];
type Schedule = { repeat: Repeat; at?: string; days?: number[]; day_of_month?: number; cron: string };

export const SCHEDULE_FIELDS = [
  { name: 'repeat', label: 'Repeat', type: 'select', required: true, options: REPEATS },
  {
    name: 'days',
    label: 'Days',
    type: 'multi',
    required: true,
    options: WEEKDAYS,
    when: ({ repeat }) => repeat === 'days',
  },
  {
    name: 'day_of_month',
    label: 'Day of the month',
    type: 'number',
    required: true,
    integer: true,
    min: 1,
    max: 31,
    hint: 'A month without that day is left out',
    when: ({ repeat }) => repeat === 'monthly',
  },
  { name: 'at', label: 'At', type: 'time', required: true, when: ({ repeat }) => repeat !== 'cron' },
  {
    name: 'cron',
    label: 'Cron expression',
    type: 'text',
    required: true,
    hint: 'Minute, hour, day, month and weekday, in your time zone',
    when: ({ repeat }) => repeat === 'cron',
  },
] as const satisfies Fields;

/** The numbers of a list such as `1-3,5`. Undefined for anything cleverer. */
function numbersIn(field: string): number[] | undefined {
  if (!/^\d\d?(-\d\d?)?(,\d\d?(-\d\d?)?)*$/.test(field)) return undefined;
  const numbers = field.split(',').map((part) => {
    const [from = 0, to = from] = part.split('-').map(Number);
    return Array.from({ length: to - from + 1 }, (_, index) => from + index);
  });
  return numbers.every((range) => range.length > 0) ? numbers.flat() : undefined;
}

/** 1 is Monday. */
function weekdaysIn(field: string): number[] | undefined {
  const numbered = field
    .toLowerCase()
    .replaceAll('-sun', '-7')
    .replace(/[a-z]+/g, (name) => (DAY_NAMES.includes(name) ? String(DAY_NAMES.indexOf(name)) : name));
  const days = numbersIn(field === '*' ? '1-7' : numbered)?.map((day) => day || 7);
  return days && [...new Set(days)].sort();
}

const clock = (hour: number, minute: number): string =>
  [hour, minute].map((part) => String(part).padStart(2, '0')).join(':');
const weekOf = (days: number[]): Repeat =>
  (['daily', 'weekdays', 'weekends'] as const).find((week) => WEEKS[week] === days.join()) ?? 'days';

export function scheduleValues(cron: string): Schedule {
  const [, minute, hour, date, weekday = ''] = /^(\d+) +(\d+) +(\d+|\*) +\* +(\S+)$/.exec(cron.trim()) ?? [];
  const days = weekdaysIn(weekday);
  const at = clock(Number(hour), Number(minute));
  if (days && date === '*') return { repeat: weekOf(days), at, days, cron };
  return weekday === '*'
    ? { repeat: 'monthly', at, day_of_month: Number(date), cron }
    : { repeat: 'cron', cron };
}

export function cronOf({ repeat, at, days, day_of_month, cron }: FormValues): string {
  if (repeat === 'cron') return String(cron);
  const [hour, minute] = String(at).split(':').map(Number);
  if (repeat === 'monthly') return `${minute} ${hour} ${day_of_month} * *`;
  const weekday = { daily: '*', weekdays: '1-5', weekends: '6,0' }[String(repeat)];
  const chosen = listOf(days)
    .map(Number)
    .sort()
    .map((day) => day % 7);
  return `${minute} ${hour} * * ${weekday ?? chosen.join()}`;
}

/** Undefined unless the user changed the schedule. */
export function changedCron(values: FormValues, changes: object): string | undefined {
  return SCHEDULE_FIELDS.some(({ name }) => name in changes) ? cronOf(values) : undefined;
}

/** A form's values without those of its schedule, which the API does not know. */
export function withoutSchedule<Given extends Partial<Record<keyof Schedule, unknown>>>({
  repeat,
  at,
  days,
  day_of_month,
  cron,
  ...rest
}: Given): Omit<Given, keyof Schedule> {
  return rest;
}

const and = (words: (string | number)[]): string => new Intl.ListFormat('en-GB').format(words.map(String));

/** "07:30" as the user's locale writes it. */
export function describeTime(time: string): string {
  return new Date(`2000-01-01T${time}Z`).toLocaleTimeString(undefined, {
    timeStyle: 'short',
    timeZone: 'UTC',
  });
}

export function describeDays(days: number[]): string {
  const sorted = [...new Set(days)].sort();
  const week = weekOf(sorted);
  if (week === 'days') return `on ${and(sorted.map((day) => labelIn(WEEKDAYS, day)))}`;
  return week === 'daily' ? 'every day' : `on ${week}`;
}

function timesInWords(minute: string, hour: string): string | undefined {
  const [minutes, hours] = [numbersIn(minute), numbersIn(hour)];
  if (minutes && hours && minutes.length * hours.length <= 6)
    return `at ${and(hours.flatMap((h) => minutes.map((m) => describeTime(clock(h, m)))))}`;
  const stepOf = (field: string): number => (field === '*' ? 1 : Number(/^\*\/(\d+)$/.exec(field)?.[1]));
  const every = (step: number, noun: string): string =>
    step === 1 ? `every ${noun}` : `every ${step} ${noun}s`;
  if (hour === '*' && 60 % stepOf(minute) === 0) return every(stepOf(minute), 'minute');
  if (!minutes || 24 % stepOf(hour) !== 0) return undefined;
  return `${every(stepOf(hour), 'hour')}${minute === '0' ? '' : ` at ${and(minutes)} past`}`;
}

function datesInWords(date: string, month: string, weekday: string): string | undefined {
  const [dates, days] = [numbersIn(date), weekdaysIn(weekday)];
  const nameOf = (index: number): string => new Date(2000, index - 1).toLocaleString('en', { month: 'long' });
  const months = numbersIn(month)?.map(nameOf);
  if (month !== '*' && !months) return undefined;
  if (date === '*') return days && `${describeDays(days)}${months ? ` in ${and(months)}` : ''}`;
  return dates && weekday === '*'
    ? `on day ${and(dates)} of ${months ? and(months) : 'each month'}`
    : undefined;
}

/** Such as "On weekdays at 07:30". */
export function describeCron(cron: string): string {
  const [minute = '', hour = '', date = '', month = '', weekday = ''] = cron.trim().split(/ +/);
  const [dates, times] = [datesInWords(date, month, weekday), timesInWords(minute, hour)];
  if (!dates || !times) return `On the schedule “${cron}”`;
  const words = times.startsWith('at')
    ? `${dates} ${times}`
    : dates === 'every day'
      ? times
      : `${times} ${dates}`;
  return words.charAt(0).toUpperCase() + words.slice(1);
}
