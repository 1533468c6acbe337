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
import {
  comparisonFields,
  comparisonInput,
  comparisonOf,
  comparisonValues,
  inUserUnit,
} from './comparison-form';
import {
  changedChannels,
  channelFields,
  channelIds,
  channelValues,
  IN_MINUTES,
  touched,
} from './form-values';
import { RULE_TYPES, SEVERITIES, TYPE_OPTIONS } from './rule-types';
import { savedCommandFields, savedCommandInput, savedCommandValues } from './saved-command';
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

function scopeFields({ groups }: Choices, required: boolean) {
  return [
    {
      name: 'vehicle_id',
      label: 'Vehicle',
      type: 'vehicle',
      required,
      none: required ? undefined : 'Choose…',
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

export function ruleFields(choices: Choices, format: Format, saved?: AlertRule) {
  const lacks = (...kinds: string[]): boolean =>
    saved?.missing.some(({ kind }) => kinds.includes(kind)) ?? false;
  const mayCommand = ({ whole_group, group_id, vehicle_id }: FormValues): boolean =>
    choices.mayCommand(whole_group ? { group_id } : { vehicle_id });
  return [
    { name: 'name', label: 'Name', type: 'text', required: true },
    { name: 'type', label: 'Type', type: 'select', required: true, options: TYPE_OPTIONS },
    ...scopeFields(choices, !lacks('vehicle', 'group')),
    ...thresholdFields(format),
    {
      name: 'geofence_id',
      label: 'Place',
      type: 'select',
      options: choices.places,
      none: lacks('geofence') ? 'Choose another…' : 'Any of your places',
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
      label: 'Must hold for',
      type: 'number',
      otherUnit: IN_MINUTES,
      integer: true,
      min: 0,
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
    ...shownWhen((values) => values.commands_car === true, savedCommandFields('then_', choices)),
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
    vehicle_id: rule.name === undefined ? choices.onlyCar : rule.vehicle_id,
    group_id: rule.group_id,
    whole_group: Boolean(rule.group_id),
    severity: rule.severity,
    params: rule.params,
    geofence_id: rule.geofence_id,
    [`threshold_${rule.type}`]: rule.threshold,
    commands_car: Boolean(rule.command),
    ...comparisonValues('signal_', choices.signals, recordOf(rule.params)),
    ...savedCommandValues('then_', rule.command, choices),
    ...channelValues(rule.channel_ids),
  };
}

function commandOf(values: FormValues, choices: Choices): Input<'alertRules.create'>['command'] {
  return values.commands_car ? savedCommandInput('then_', values, choices) : null;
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
  changes: FormValues,
  choices: Choices,
): Partial<Input<'alertRules.create'>> {
  const { name, type, severity, vehicle_id, group_id, threshold, geofence_id, params, command } = ruleInput(
    values,
    choices,
  );
  return {
    ...('name' in changes && { name }),
    ...('severity' in changes && { severity }),
    // What the old type took, the new one may refuse.
    ...('type' in changes && { type, threshold, geofence_id, params }),
    ...('geofence_id' in changes && { geofence_id }),
    ...(touched(changes, /^(vehicle_id|group_id|whole_group)$/) && { vehicle_id, group_id }),
    ...(touched(changes, /^threshold_/) && { threshold }),
    ...(touched(changes, /^(params$|signal_)/) && { params }),
    ...(touched(changes, /^(commands_car$|then_)/) && { command }),
    channel_ids: changedChannels(values, changes),
  };
}
