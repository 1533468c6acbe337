import type { CommandSpec } from './catalogue.js';

const SCHEDULES_YEAR = 2024;
const SCHEDULES_WEEK = 26;

/** Why this release lacks the command. Null when it has it, or when the release is unknown. */
export function firmwareObjection(
  { schedules, upstream }: CommandSpec,
  firmware: string | null,
): string | null {
  const release = /^(\d{4})\.(\d+)/.exec(firmware ?? '');
  if (!schedules || !release) return null;
  const isCurrent = (Number(release[1]) - SCHEDULES_YEAR || Number(release[2]) - SCHEDULES_WEEK) >= 0;
  if (isCurrent === (schedules === 'current')) return null;
  const threshold = `${SCHEDULES_YEAR}.${SCHEDULES_WEEK}`;
  return isCurrent
    ? `${upstream} ended with release ${threshold}, and the car runs ${firmware}. Use add_charge_schedule or add_precondition_schedule.`
    : `${upstream} needs release ${threshold}, and the car runs ${firmware}. Use set_scheduled_charging or set_scheduled_departure.`;
}
