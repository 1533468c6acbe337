import type { CommandInfo } from '@voltrail/client';
import type { Field, FormValues } from '../../kit';
import { optionsOf, recordOf, sentence, shownWhen } from './form-values';

type Schema = Record<string, unknown>;

const paramsOf = (command: CommandInfo | undefined): [string, Schema][] =>
  Object.entries(recordOf(command?.params_schema.properties)).map(([name, schema]) => [
    name,
    recordOf(schema),
  ]);

const isJson = (schema: Schema): boolean => schema.type === 'object' || schema.type === 'array';

function controlOf(name: string, schema: Schema): Pick<Field, 'type' | 'options'> {
  if (Array.isArray(schema.enum)) {
    return {
      type: 'select',
      options: schema.enum.map((value: string | number) => ({ value, label: String(value) })),
    };
  }
  // A switch could not leave an optional parameter unset.
  if (schema.type === 'boolean') return { type: 'select', options: optionsOf({ true: 'Yes', false: 'No' }) };
  if (schema.type === 'number' || schema.type === 'integer') return { type: 'number' };
  if (isJson(schema)) return { type: 'textarea' };
  return { type: name === 'pin' || name === 'password' ? 'password' : 'text' };
}

/** The choice of a command, then the parameters that its schema names. */
export function commandFields(prefix: string, commands: CommandInfo[]): Field[] {
  const options = commands.map(({ name }) => ({ value: name, label: sentence(name) }));
  const params = commands.flatMap((command) => {
    const { required } = command.params_schema;
    const fields = paramsOf(command).map(
      ([name, schema]): Field => ({
        ...controlOf(name, schema),
        name: `${prefix}${command.name}_${name}`,
        label: sentence(name) + (isJson(schema) ? ' (JSON)' : ''),
        required: Array.isArray(required) && required.includes(name),
        ...(typeof schema.description === 'string' && { hint: schema.description }),
      }),
    );
    return shownWhen((values) => values[`${prefix}command`] === command.name, fields);
  });
  return [{ name: `${prefix}command`, label: 'Command', type: 'select', required: true, options }, ...params];
}

export function commandValues(prefix: string, saved: unknown): FormValues {
  const { command, params } = recordOf(saved);
  const entries = Object.entries(recordOf(params)).map(([name, value]) => [
    `${prefix}${command}_${name}`,
    typeof value === 'boolean' || typeof value === 'object' ? JSON.stringify(value) : value,
  ]);
  return { [`${prefix}command`]: command, ...Object.fromEntries(entries) };
}

function parsed(name: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${sentence(name)} is not valid JSON`);
  }
}

export function commandInput(
  prefix: string,
  commands: CommandInfo[],
  values: FormValues,
): Record<string, unknown> {
  const command = values[`${prefix}command`];
  const entries = paramsOf(commands.find(({ name }) => name === command)).flatMap(([name, schema]) => {
    const value = values[`${prefix}${command}_${name}`];
    if (value === undefined) return [];
    return [[name, isJson(schema) || schema.type === 'boolean' ? parsed(name, String(value)) : value]];
  });
  return { command, params: Object.fromEntries(entries) };
}

/** Stored PINs come back masked, so an edit keeps them only by leaving unchanged commands out. */
export function unlessSame(next: unknown, saved: unknown): unknown {
  return JSON.stringify(next) === JSON.stringify(saved) ? undefined : next;
}
