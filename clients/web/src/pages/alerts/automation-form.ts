import type { Automation, AutomationAction, AutomationCondition, Input } from '@voltrail/client';
import {
  changedCron,
  cronOf,
  type Field,
  type Fields,
  type FormValues,
  listOf,
  numberOf,
  type Options,
  optionsOf,
  recordOf,
  SCHEDULE_FIELDS,
  scheduleValues,
  shownWhen,
  textOf,
  type Values,
  WEEKDAYS,
} from '../../kit';
import { comparisonFields, comparisonInput, comparisonValues } from './comparison-form';
import {
  changedChannels,
  channelFields,
  channelIds,
  channelValues,
  IN_MINUTES,
  touched,
} from './form-values';
import { savedCommandFields, savedCommandInput, savedCommandValues } from './saved-command';
import type { Choices } from './use-choices';

const TRIGGERS = optionsOf({
  cron: 'On a schedule',
  rule: 'When a rule fires',
  webhook: 'On a webhook call',
});
const CONDITIONS = optionsOf({
  place: 'The car is at a place',
  time: 'The time or weekday',
  signal: 'A reading has a value',
});
const ACTIONS = optionsOf({ command: 'Send a command', notification: 'Send a notification' });

const NO_COMMANDS = ACTIONS.filter(({ value }) => value !== 'command');

const MAX_STEPS = 10;
type List = 'condition' | 'action';
const prefixOf = (list: List, index: number): string => `${list}${index}_`;
const prefixesOf = (list: List): string[] =>
  Array.from({ length: MAX_STEPS }, (_, index) => prefixOf(list, index));
const usedPrefixes = (list: List, values: FormValues): string[] =>
  prefixesOf(list).filter((prefix) => values[`${prefix}type`]);
const prefixed = (prefix: string, values: object): FormValues =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [prefix + key, value]));

/** A list that grows: giving a step a type reveals the next, and clearing the type removes the step. */
function steps(
  list: List,
  label: string,
  options: Options,
  details: (prefix: string) => Record<string, Field[]>,
): Field[] {
  return prefixesOf(list).flatMap((prefix, index): Field[] => [
    {
      name: `${prefix}type`,
      label: `${label} ${index + 1}`,
      type: 'select',
      options,
      when: (values) =>
        index === 0 || Boolean(values[`${prefix}type`] || values[`${prefixOf(list, index - 1)}type`]),
    },
    ...Object.entries(details(prefix)).flatMap(([type, fields]) =>
      shownWhen((values) => values[`${prefix}type`] === type, fields),
    ),
  ]);
}

function conditionFields(prefix: string, choices: Choices): Record<string, Field[]> {
  const maxAge: Field = {
    name: `${prefix}max_age_s`,
    label: 'Ignore readings older than',
    type: 'number',
    otherUnit: IN_MINUTES,
    integer: true,
    min: 1,
  };
  return {
    place: [
      {
        name: `${prefix}geofence_id`,
        label: 'Place',
        type: 'select',
        required: true,
        options: choices.places,
      },
      { name: `${prefix}elsewhere`, label: 'Anywhere but there', type: 'switch' },
      maxAge,
    ],
    time: [
      { name: `${prefix}after`, label: 'From', type: 'time' },
      { name: `${prefix}before`, label: 'Until', type: 'time' },
      { name: `${prefix}weekdays`, label: 'Weekdays', type: 'multi', options: WEEKDAYS },
    ],
    signal: [...comparisonFields(prefix, choices.signals), maxAge],
  };
}

function actionFields(choices: Choices): Field[] {
  const fields = steps('action', 'Action', ACTIONS, (prefix) => ({
    command: savedCommandFields(prefix, choices),
    notification: [{ name: `${prefix}message`, label: 'Message', type: 'text', required: true }],
  }));
  return fields.flatMap((field) => {
    if (field.options !== ACTIONS) return [field];
    // A command that is there already stays in view, so that it can be taken out.
    const offered = (values: FormValues): boolean =>
      values[field.name] === 'command' || choices.mayCommand(values);
    return [
      ...shownWhen(offered, [field]),
      ...shownWhen((values) => !offered(values), [{ ...field, options: NO_COMMANDS }]),
    ];
  });
}

export function automationFields(choices: Choices) {
  return [
    { name: 'name', label: 'Name', type: 'text', required: true },
    { name: 'vehicle_id', label: 'Vehicle', type: 'vehicle', required: true },
    { name: 'trigger', label: 'Trigger', type: 'select', required: true, options: TRIGGERS },
    ...shownWhen((values) => values.trigger === 'cron', SCHEDULE_FIELDS),
    {
      name: 'rule_id',
      label: 'Rule',
      type: 'select',
      none: 'Choose…',
      options: choices.rules,
      when: (values) => values.trigger === 'rule',
    },
    ...steps('condition', 'Condition', CONDITIONS, (prefix) => conditionFields(prefix, choices)),
    ...actionFields(choices),
    ...channelFields(choices.channels, 'Also told when it fails'),
  ] as const satisfies Fields;
}

export type AutomationValues = Values<ReturnType<typeof automationFields>>;

/** From a saved automation, an example, or a draft, which may lack any field. */
export function automationValues(
  saved: Partial<Record<keyof Automation, unknown>>,
  choices: Choices,
): FormValues {
  const conditions = listOf(saved.conditions)
    .map(recordOf)
    .map((condition, index) => {
      const prefix = prefixOf('condition', index);
      return {
        ...prefixed(prefix, { ...condition, elsewhere: condition.inside === false }),
        ...comparisonValues(prefix, choices.signals, condition),
      };
    });
  const actions = listOf(saved.actions)
    .map(recordOf)
    .map((action, index) => {
      const prefix = prefixOf('action', index);
      return { ...prefixed(prefix, action), ...savedCommandValues(prefix, action, choices) };
    });
  const start = {
    ...saved,
    vehicle_id: saved.vehicle_id ?? choices.onlyCar,
    trigger: saved.trigger ?? 'cron',
    ...scheduleValues(textOf(saved.cron) ?? '30 7 * * 1-5'),
  };
  return Object.assign(start, channelValues(saved.channel_ids), ...conditions, ...actions);
}

function conditionsOf(values: FormValues, choices: Choices): AutomationCondition[] {
  return usedPrefixes('condition', values).map((prefix) => {
    const read = (key: string): unknown => values[prefix + key];
    const type = read('type');
    if (type === 'time') {
      const days = listOf(read('weekdays')).map(Number);
      const weekdays = days.length > 0 ? days : undefined;
      return { type, after: textOf(read('after')), before: textOf(read('before')), weekdays };
    }
    const max_age_s = numberOf(read('max_age_s'));
    return type === 'place'
      ? { type, geofence_id: numberOf(read('geofence_id')), inside: !read('elsewhere'), max_age_s }
      : { type: 'signal', ...comparisonInput(prefix, choices.signals, values), max_age_s };
  });
}

function actionsOf(values: FormValues, choices: Choices): AutomationAction[] {
  return usedPrefixes('action', values).map((prefix) =>
    values[`${prefix}type`] === 'command'
      ? { type: 'command', ...savedCommandInput(prefix, values, choices) }
      : { type: 'notification', message: textOf(values[`${prefix}message`]) },
  );
}

export function automationInput(values: AutomationValues, choices: Choices): Input<'automations.create'> {
  const actions = actionsOf(values, choices);
  if (actions.length === 0) throw new Error('Choose at least one action');
  return {
    name: values.name,
    vehicle_id: values.vehicle_id,
    trigger: values.trigger,
    cron: values.trigger === 'cron' ? cronOf(values) : null,
    rule_id: values.rule_id ?? null,
    conditions: conditionsOf(values, choices),
    actions,
    channel_ids: channelIds(values),
  };
}

export function automationChange(
  values: AutomationValues,
  changes: FormValues,
  choices: Choices,
): Partial<Input<'automations.create'>> {
  const { name, vehicle_id, trigger, cron, rule_id, conditions, actions } = automationInput(values, choices);
  return {
    ...('name' in changes && { name }),
    ...('vehicle_id' in changes && { vehicle_id }),
    ...('rule_id' in changes && { rule_id }),
    ...('trigger' in changes ? { trigger, cron, rule_id } : { cron: changedCron(values, changes) }),
    ...(touched(changes, /^condition\d/) && { conditions }),
    ...(touched(changes, /^action\d/) && { actions }),
    channel_ids: changedChannels(values, changes),
  };
}
