// A command's parameters as a form: to send it now, or to save it in a rule or an automation.
import type { CommandInfo } from '@voltrail/client';
import {
  type Field,
  type FormValues,
  numberOf,
  recordOf,
  sentence,
  shownWhen,
  textOf,
  YES_OR_NO,
} from '../../kit';

/** JSON Schema. */
type Schema = Record<string, unknown>;

function schemasOf(command: CommandInfo | undefined): [string, Schema][] {
  const properties = recordOf(command?.params_schema.properties);
  return Object.entries(properties).map(([name, schema]) => [name, recordOf(schema)]);
}

function hintOf(schema: Schema): string | undefined {
  const [min, max] = [numberOf(schema.minimum), numberOf(schema.maximum)];
  const bounded = min !== undefined && max !== undefined && max < Number.MAX_SAFE_INTEGER;
  return textOf(schema.description) ?? (bounded ? `${min} to ${max}` : undefined);
}

function controlOf(name: string, schema: Schema): Pick<Field, 'type' | 'options' | 'unit' | 'hint'> {
  if (/^(driver|passenger)_temp$/.test(name)) return { type: 'number', unit: 'temperature' };
  if (schema.type === 'object') return { type: 'textarea', hint: 'A JSON object' };
  const hint = hintOf(schema);
  if (Array.isArray(schema.enum)) {
    const options = schema.enum.map((value: string | number) => ({ value, label: String(value) }));
    return { type: 'select', options, hint };
  }
  if (schema.type === 'boolean') return { type: 'select', options: YES_OR_NO, hint };
  if (schema.type === 'number' || schema.type === 'integer') return { type: 'number', hint };
  return { type: name === 'pin' || name === 'password' ? 'password' : 'text', hint };
}

export function paramFields(command: CommandInfo, prefix = ''): Field[] {
  const { required } = command.params_schema;
  return schemasOf(command).map(([name, schema]) => ({
    ...controlOf(name, schema),
    name: prefix + name,
    errorPath: `params.${name}`,
    label: sentence(name),
    required: Array.isArray(required) && required.includes(name),
  }));
}

function parseJson(name: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${sentence(name)} is not valid JSON`);
  }
}

export function paramsInput(command: CommandInfo | undefined, values: FormValues, prefix = ''): FormValues {
  const params: FormValues = {};
  for (const [name, { type }] of schemasOf(command)) {
    const value = values[prefix + name];
    if (value !== undefined) params[name] = type === 'object' ? parseJson(name, String(value)) : value;
  }
  return params;
}

/** The choice of a command, then its parameters. Each command has its own, so that no value carries over. */
export function commandFields(prefix: string, commands: CommandInfo[]): Field[] {
  const options = commands.map(({ name }) => ({ value: name, label: sentence(name) }));
  return [
    { name: `${prefix}command`, label: 'Command', type: 'select', required: true, options },
    ...commands.flatMap((command) =>
      shownWhen(
        (values) => values[`${prefix}command`] === command.name,
        paramFields(command, `${prefix}${command.name}_`),
      ),
    ),
  ];
}

export function commandValues(prefix: string, saved: unknown): FormValues {
  const { command, params } = recordOf(saved);
  const values: FormValues = { [`${prefix}command`]: command };
  for (const [name, value] of Object.entries(recordOf(params)))
    values[`${prefix}${command}_${name}`] = typeof value === 'object' ? JSON.stringify(value) : value;
  return values;
}

export function commandInput(
  prefix: string,
  commands: CommandInfo[],
  values: FormValues,
): { command: string; params: FormValues } {
  const command = String(values[`${prefix}command`]);
  const chosen = commands.find(({ name }) => name === command);
  return { command, params: paramsInput(chosen, values, `${prefix}${command}_`) };
}
