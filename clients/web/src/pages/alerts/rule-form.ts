import type { AlertRule, AlertType } from '@voltrail/client';
import type { Field, FormValues } from '../../kit';
import { commandFields, commandInput, commandValues, unlessSame } from './command-form';
import {
  comparisonFields,
  comparisonInput,
  comparisonValues,
  type Format,
  inUserUnit,
} from './comparison-form';
import { channelFields, channelIds, channelValues, recordOf, shownWhen } from './form-values';
import { RULE_TYPES, type RuleType, SEVERITIES, TYPE_OPTIONS } from './rule-types';
import type { Choices } from './use-choices';

const typeOf = (values: FormValues): RuleType | undefined => RULE_TYPES[values.type as AlertType];

/** One field a type, so that a percentage never carries over as a speed. */
const thresholdFields = (format: Format): Field[] =>
  Object.entries(RULE_TYPES).flatMap(([type, { threshold }]): Field[] => {
    if (!threshold) return [];
    const { unit, fallback } = threshold;
    return [
      {
        name: `threshold_${type}`,
        errorPath: 'threshold',
        label: 'Threshold',
        type: 'number',
        unit,
        ...(fallback === undefined
          ? { required: true }
          : { hint: `${inUserUnit(format, unit, fallback)} if empty` }),
        when: (values) => values.type === type,
      },
    ];
  });

/** Only a new rule can choose what it watches. */
export function scopeFields({ vehicles, groups }: Choices): Field[] {
  return [
    {
      name: 'vehicle_id',
      label: 'Vehicle',
      type: 'select',
      required: true,
      options: vehicles,
      when: (values) => !values.whole_group,
    },
    { name: 'whole_group', label: 'Watch a whole group', type: 'switch', when: () => groups.length > 0 },
    {
      name: 'group_id',
      label: 'Group',
      type: 'select',
      required: true,
      options: groups,
      when: (values) => values.whole_group === true,
    },
  ];
}

export function ruleFields(choices: Choices, format: Format, scope: Field[] = []): Field[] {
  return [
    { name: 'name', label: 'Name', type: 'text', required: true },
    { name: 'type', label: 'Type', type: 'select', required: true, options: TYPE_OPTIONS },
    ...scope,
    ...thresholdFields(format),
    {
      name: 'geofence_id',
      label: 'Place',
      type: 'select',
      options: choices.places,
      hint: 'Any of your places if empty',
      when: (values) => typeOf(values)?.place === true,
    },
    {
      name: 'params.time',
      label: 'Check at',
      type: 'time',
      required: true,
      when: (values) => values.type === 'not_plugged_in',
    },
    ...shownWhen((values) => values.type === 'signal', comparisonFields('signal_', choices.signals)),
    {
      name: 'params.duration_s',
      label: 'Must hold for (seconds)',
      type: 'number',
      when: (values) => !typeOf(values)?.instant,
    },
    { name: 'severity', label: 'Severity', type: 'select', options: SEVERITIES },
    ...channelFields(choices.channels),
    { name: 'commands_car', label: 'Also act on the car', type: 'switch' },
    ...shownWhen((values) => values.commands_car === true, commandFields('then_', choices.commands)),
  ];
}

export function ruleValues(rule: AlertRule, choices: Choices): FormValues {
  return {
    name: rule.name,
    type: rule.type,
    severity: rule.severity,
    params: rule.params,
    geofence_id: rule.geofence_id ?? undefined,
    [`threshold_${rule.type}`]: rule.threshold ?? undefined,
    commands_car: rule.command !== null,
    ...comparisonValues('signal_', choices.signals, recordOf(rule.params)),
    ...commandValues('then_', rule.command),
    ...channelValues(rule.channel_ids),
  };
}

export function ruleInput(values: FormValues, choices: Choices, saved?: AlertRule): FormValues {
  const { name, type, severity, vehicle_id, group_id } = values;
  const commandOf = (from: FormValues): unknown =>
    from.commands_car ? commandInput('then_', choices.commands, from) : null;
  return {
    name,
    type,
    severity,
    vehicle_id,
    group_id,
    threshold: values[`threshold_${type}`] ?? null,
    geofence_id: values.geofence_id ?? null,
    params: {
      ...recordOf(values.params),
      ...(type === 'signal' && comparisonInput('signal_', choices.signals, values)),
    },
    channel_ids: channelIds(values),
    command: unlessSame(commandOf(values), saved && commandOf(ruleValues(saved, choices))),
  };
}
