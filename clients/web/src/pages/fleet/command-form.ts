// A command's parameters as a form: to send it now, or to save it in a rule or an automation.
import type { CommandInfo } from '@voltrail/client';
import {
  type Field,
  type Format,
  type FormValues,
  numberOf,
  recordOf,
  search,
  shownWhen,
  YES_OR_NO,
} from '../../kit';
import { type Param, paramOf, paramsInWords, underMainNames } from './command-params';
import { commandTitle, mainName, searchWords } from './command-words';

/** JSON Schema. */
type Schema = Record<string, unknown>;

/** The catalogue's bound for a number that has none. */
const UNBOUNDED = 2 ** 31 - 1;

function paramsOf(command: CommandInfo | undefined): [string, Param, Schema][] {
  return Object.entries(recordOf(command?.params_schema.properties)).flatMap(([name, given]) => {
    const schema = recordOf(given);
    const param = command && paramOf(command.name, name);
    return param && !('const' in schema) && !schema.deprecated ? [[name, param, schema]] : [];
  });
}

function controlOf({ type, toForm }: Param, schema: Schema): Pick<Field, 'type'> & Partial<Field> {
  if (type) return { type };
  if (schema.type === 'boolean') return { type: 'select', options: YES_OR_NO };
  if (schema.type !== 'number' && schema.type !== 'integer') return { type: 'text' };
  const [min, max] = [schema.minimum, schema.maximum]
    .map(numberOf)
    .map((bound) =>
      bound === undefined || bound >= UNBOUNDED ? undefined : Number(toForm?.(bound) ?? bound),
    );
  return { type: 'number', min, max, integer: schema.type === 'integer' && !toForm };
}

export function paramFields(command: CommandInfo, prefix = ''): Field[] {
  const { required } = command.params_schema;
  return paramsOf(command).flatMap(([name, param, schema]): Field[] => {
    const field = {
      name: prefix + name,
      errorPath: `params.${name}`,
      label: param.suffix ? `${param.label} (${param.suffix})` : param.label,
      hint: param.hint,
      unit: param.unit,
      options: param.options,
      required: param.required ?? (Array.isArray(required) && required.includes(name)),
      ...controlOf(param, schema),
    };
    if (!param.neededWith) return [field];
    const isNeeded = (values: FormValues): boolean => values[prefix + param.neededWith] === true;
    return [
      { ...field, required: true, when: isNeeded },
      { ...field, when: (values) => !isNeeded(values) },
    ];
  });
}

export function paramsInput(command: CommandInfo | undefined, values: FormValues, prefix = ''): FormValues {
  const params: FormValues = {};
  for (const [name, { toApi }] of paramsOf(command)) {
    const value = values[prefix + name];
    if (value != null) params[name] = toApi?.(value) ?? value;
  }
  if (command?.name === 'add_charge_schedule' && (params.start_time ?? params.end_time) === undefined)
    throw new Error('Say when charging starts, ends, or both');
  return params;
}

/** The commands that match the text, each once, and the best match first. */
export function findCommands(commands: CommandInfo[], text = ''): CommandInfo[] {
  const offered = commands.filter(({ name }) => mainName(name) === name);
  const byTitle = search(offered, text, [({ name }) => commandTitle(name)]);
  const byAnyWord = search(offered, text, [
    ({ name, group }) => [commandTitle(name), searchWords(name), group, name].join(' '),
  ]);
  return [...new Set([...byTitle, ...byAnyWord])];
}

/** Such as "Set the temperature: 70 °F". */
export function describeCommand(command: string, params: unknown, format: Format): string {
  return [commandTitle(command), paramsInWords(command, params, format)].filter(Boolean).join(': ');
}

/** The choice of a command, then its parameters. Each command has its own, so that no value carries over. */
export function commandFields(prefix: string, commands: CommandInfo[]): Field[] {
  const offered = findCommands(commands);
  const options = offered.map(({ name }) => ({ value: name, label: commandTitle(name) }));
  return [
    { name: `${prefix}command`, label: 'Command', type: 'select', required: true, options },
    ...offered.flatMap((command) =>
      shownWhen(
        (values) => values[`${prefix}command`] === command.name,
        paramFields(command, `${prefix}${command.name}_`),
      ),
    ),
  ];
}

export function commandValues(prefix: string, saved: unknown): FormValues {
  const { command: given, params } = recordOf(saved);
  if (typeof given !== 'string') return { [`${prefix}command`]: given };
  const command = mainName(given);
  const values: FormValues = { [`${prefix}command`]: command };
  for (const [name, value] of Object.entries(underMainNames(params)))
    if (value != null)
      values[`${prefix}${command}_${name}`] = paramOf(command, name)?.toForm?.(value) ?? value;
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
