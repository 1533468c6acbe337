import { type AlertRule, type Input, RULES, type RuleParams, type RuleTraits } from '@voltrail/client';
import {
  chosenIn,
  type Field,
  type Fields,
  type Format,
  type FormValues,
  keysOf,
  numberOf,
  recordOf,
  shownWhen,
  textOf,
  type Values,
} from '../../kit';
import { commandFields, commandInput, commandValues } from '../fleet/command-form';
import {
  comparisonFields,
  comparisonInput,
  comparisonOf,
  comparisonValues,
  inUserUnit,
} from './comparison-form';
import { channelFields, channelIds, channelValues, unlessSame } from './form-values';
import { RULE_TYPES, SEVERITIES, TYPE_OPTIONS } from './rule-types';
import type { Choices } from './use-choices';

/** Undefined until a type is chosen. */
function takes(values: FormValues, setting: RuleTraits['takes'][number]): boolean | undefined {
  const type = chosenIn(TYPE_OPTIONS, values.type);
  return type && RULES[type].takes.includes(setting);
}

/** One field a type, so that a percentage never carries over as a speed. */
const thresholdFields = (format: Format): Field[] =>
  keysOf(RULE_TYPES).flatMap((type): Field[] => {
    const { threshold } = RULE_TYPES[type];
    if (!threshold) return [];
    const { unit } = threshold;
    const { defaultThreshold } = RULES[type];
    return [
      {
        name: `threshold_${type}`,
        errorPath: 'threshold',
        label: 'Threshold',
        type: 'number',
        unit,
        ...(defaultThreshold === null
          ? { required: true }
          : { hint: `${inUserUnit(format, unit, defaultThreshold)} if empty` }),
        when: (values) => values.type === type,
      },
    ];
  });

/** Only a new rule can choose what it watches. */
function scopeFields({ vehicles, groups }: Choices) {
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
  ] as const satisfies Fields;
}

type ScopeField = ReturnType<typeof scopeFields>[number];

export function ruleFields(choices: Choices, format: Format, saved?: AlertRule) {
  const scope: readonly ScopeField[] = saved ? [] : scopeFields(choices);
  const mayCommand = ({ whole_group, group_id, vehicle_id }: FormValues): boolean =>
    choices.mayCommand(saved ?? (whole_group ? { group_id } : { vehicle_id }));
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
      when: (values) => takes(values, 'geofence_id') ?? false,
    },
    {
      name: 'params.time',
      label: 'Check at',
      type: 'time',
      required: true,
      when: (values) => takes(values, 'time') ?? false,
    },
    ...shownWhen((values) => values.type === 'signal', comparisonFields('signal_', choices.signals)),
    {
      name: 'params.duration_s',
      label: 'Must hold for (seconds)',
      type: 'number',
      when: (values) => takes(values, 'duration_s') ?? true,
    },
    {
      name: 'params.include_service',
      label: 'Include service codes',
      type: 'switch',
      hint: 'Codes meant for Tesla Service, which the car never shows you',
      when: (values) => takes(values, 'include_service') ?? false,
    },
    { name: 'severity', label: 'Severity', type: 'select', options: SEVERITIES },
    ...channelFields(choices.channels),
    {
      name: 'commands_car',
      label: 'Also act on the car',
      type: 'switch',
      when: (values) => values.commands_car === true || mayCommand(values),
    },
    ...shownWhen((values) => values.commands_car === true, commandFields('then_', choices.commands)),
  ] as const satisfies Fields;
}

export type RuleValues = Values<ReturnType<typeof ruleFields>>;

/** The API serves a rule's `params` as any JSON. */
export function paramsOf(rule: AlertRule): RuleParams {
  const params = recordOf(rule.params);
  return {
    ...comparisonOf(params),
    duration_s: numberOf(params.duration_s),
    time: textOf(params.time),
    include_service: params.include_service === true,
  };
}

/** From a saved rule, or from a draft, which may lack any field. */
export function ruleValues(rule: Partial<Record<keyof AlertRule, unknown>>, choices: Choices): FormValues {
  return {
    name: rule.name,
    type: rule.type,
    vehicle_id: rule.vehicle_id,
    severity: rule.severity,
    params: rule.params,
    geofence_id: rule.geofence_id,
    [`threshold_${rule.type}`]: rule.threshold,
    commands_car: Boolean(rule.command),
    ...comparisonValues('signal_', choices.signals, recordOf(rule.params)),
    ...commandValues('then_', rule.command),
    ...channelValues(rule.channel_ids),
  };
}

function commandOf(values: FormValues, choices: Choices): Input<'alertRules.create'>['command'] {
  return values.commands_car ? commandInput('then_', choices.commands, values) : null;
}

export function ruleInput(values: RuleValues, choices: Choices): Input<'alertRules.create'> {
  const { name, type, severity, vehicle_id, group_id } = values;
  return {
    name,
    type,
    severity,
    vehicle_id,
    group_id,
    threshold: numberOf(values[`threshold_${type}`]) ?? null,
    geofence_id: values.geofence_id ?? null,
    params: {
      ...values.params,
      ...(type === 'signal' && comparisonInput('signal_', choices.signals, values)),
    },
    channel_ids: channelIds(values),
    command: commandOf(values, choices),
  };
}

export function ruleChange(
  values: RuleValues,
  choices: Choices,
  saved: AlertRule,
): Input<'alertRules.update'> {
  const { vehicle_id, group_id, ...input } = ruleInput(values, choices);
  const command = unlessSame(input.command, commandOf(ruleValues(saved, choices), choices));
  return { ...input, command, rule_id: saved.id };
}
