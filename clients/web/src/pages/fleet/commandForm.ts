import type { CommandInfo } from '@voltrail/client';
import type { Field, FormValues } from '../../kit';

interface Schema {
  type?: string;
  enum?: (string | number)[];
  description?: string;
  minimum?: number;
  maximum?: number;
  properties?: Record<string, Schema>;
  required?: string[];
}

export function titleOf(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}

const OPENS_THE_CAR = /unlock|frunk|trunk|vent|remote_start|homelink/;

export function questionFor({ name, destructive }: CommandInfo, car: string): string | null {
  if (destructive) return `Send “${titleOf(name)}” to ${car}? This cannot be undone.`;
  return OPENS_THE_CAR.test(name)
    ? `Send “${titleOf(name)}” to ${car}? Anyone nearby may be able to get in.`
    : null;
}

function parametersOf(command: CommandInfo): [string, Schema][] {
  return Object.entries((command.params_schema as Schema).properties ?? {});
}

function typeOf(name: string, schema: Schema): Field['type'] {
  if (schema.enum || schema.type === 'boolean') return 'select';
  if (schema.type === 'number' || schema.type === 'integer') return 'number';
  if (schema.type === 'object') return 'textarea';
  return name === 'pin' || name === 'password' ? 'password' : 'text';
}

function hintOf({ type, description, minimum, maximum }: Schema): string | undefined {
  if (type === 'object') return 'A JSON object';
  const bounded = minimum !== undefined && maximum !== undefined && maximum < Number.MAX_SAFE_INTEGER;
  return description ?? (bounded ? `${minimum} to ${maximum}` : undefined);
}

// A switch could not leave an optional flag at its default.
const YES_OR_NO = [
  { value: 'yes', label: 'Yes' },
  { value: 'no', label: 'No' },
];

export function fieldsOf(command: CommandInfo): Field[] {
  const { required = [] } = command.params_schema as Schema;
  return parametersOf(command).map(([name, schema]) => ({
    name,
    label: titleOf(name),
    type: typeOf(name, schema),
    required: required.includes(name),
    ...(/^(driver|passenger)_temp$/.test(name) ? { unit: 'temperature' as const } : { hint: hintOf(schema) }),
    errorPath: `params.${name}`,
    options:
      schema.type === 'boolean' ? YES_OR_NO : schema.enum?.map((value) => ({ value, label: String(value) })),
  }));
}

export function paramsOf(command: CommandInfo, values: FormValues): Record<string, unknown> {
  const params: Record<string, unknown> = { ...values };
  for (const [name, { type }] of parametersOf(command)) {
    if (!(name in params)) continue;
    if (type === 'boolean') params[name] = params[name] === 'yes';
    if (type === 'object') params[name] = JSON.parse(String(params[name]));
  }
  return params;
}
