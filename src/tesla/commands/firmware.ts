import type { CommandSpec } from './catalogue.js';

const SCHEDULES_YEAR = 2024;
const SCHEDULES_WEEK = 26;
const SCHEDULES_RELEASE = `${SCHEDULES_YEAR}.${SCHEDULES_WEEK}`;

/** Null when the release is unknown. */
function hasCurrentSchedules(firmware: string | null): boolean | null {
  const release = /^(\d{4})\.(\d+)/.exec(firmware ?? '');
  return release && (Number(release[1]) - SCHEDULES_YEAR || Number(release[2]) - SCHEDULES_WEEK) >= 0;
}

/** Why this release lacks the command. Null when it has it, or when the release is unknown. */
export function firmwareObjection(
  { schedules, upstream }: CommandSpec,
  firmware: string | null,
): string | null {
  if (schedules !== 'current' || hasCurrentSchedules(firmware) !== false) return null;
  return `${upstream} needs release ${SCHEDULES_RELEASE}, and the car runs ${firmware}. Use set_scheduled_charging or set_scheduled_departure.`;
}

/** Why the command, which this release still takes, is better not used with it. */
export function firmwareWarning(
  { schedules, upstream }: CommandSpec,
  firmware: string | null,
): string | null {
  if (schedules !== 'legacy' || !hasCurrentSchedules(firmware)) return null;
  return `Tesla advises against ${upstream} from release ${SCHEDULES_RELEASE} on, and the car runs ${firmware}. Prefer add_charge_schedule or add_precondition_schedule.`;
}
