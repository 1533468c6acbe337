import type { Automation, AutomationAction, AutomationCondition, AutomationRun } from '@voltrail/client';
import { describeCron, describeDays, describeTime, type Format, labelIn, type Options } from '../../kit';
import { commandTitle, failureInWords, statusInWords } from '../fleet/command-words';
import { describeComparison } from './comparison-form';
import { describeSavedCommand } from './saved-command';
import type { Choices } from './use-choices';

const nameIn = (options: Options<number>, id: unknown): string | undefined =>
  options.find(({ value }) => value === id)?.label;

export function describeCondition(condition: AutomationCondition, choices: Choices, format: Format): string {
  const { type, inside, geofence_id, after, before, weekdays, max_age_s } = condition;
  const fresh = max_age_s ? ` (read in the last ${format.duration(max_age_s)})` : '';
  if (type === 'signal') return describeComparison(condition, choices.signals, format) + fresh;
  const place = nameIn(choices.places, geofence_id) ?? 'a deleted place';
  if (type === 'place') return `the car is ${inside === false ? 'away from' : 'at'} ${place}${fresh}`;
  const [from, until] = [after, before].map((time) => time && describeTime(time));
  const hours =
    from && until ? `between ${from} and ${until}` : from ? `after ${from}` : until && `before ${until}`;
  return ['it is', hours, weekdays && describeDays(weekdays)].filter(Boolean).join(' ');
}

export function describeAction(
  { command, params, message }: AutomationAction,
  choices: Choices,
  format: Format,
): string {
  return command ? describeSavedCommand(command, params, choices, format) : `Tell me “${message}”`;
}

/** Such as "On weekdays at 07:15, if the car is at Home". */
export function describeOccasion(automation: Automation, choices: Choices, format: Format): string {
  const { trigger, cron, rule_id, conditions } = automation;
  const when = {
    cron: describeCron(cron ?? ''),
    rule: `When ${rule_id === null ? 'a deleted rule' : `“${labelIn(choices.rules, rule_id)}”`} fires`,
    webhook: 'When its webhook is called',
  }[trigger];
  const tests = conditions.map((each) => describeCondition(each, choices, format));
  return tests.length > 0 ? `${when}, if ${tests.join(' and ')}` : when;
}

/** The API names the signal of a condition that failed, which means nothing to an owner. */
export const reasonInWords = (reason: string): string =>
  reason.replace(/^The condition on \S+/, 'A condition');

export function describeRun({ reason, commands }: AutomationRun): string {
  const steps = commands.map(({ command, status, error }) => {
    const end = error ? failureInWords(null, error) : statusInWords(status);
    return `${commandTitle(command)}: ${end}`;
  });
  return [...steps, reason && reasonInWords(reason)].filter(Boolean).join('\n');
}
