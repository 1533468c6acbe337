import type { Field, FormValues } from '../../kit';

export type Options = NonNullable<Field['options']>;
export type Shown = (values: FormValues) => boolean;

export const recordOf = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? { ...value } : {};

export const optionsOf = (labels: Record<string, string>): Options =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

export const namedOptions = (rows: { id: number; name: string }[] = []): Options =>
  rows.map(({ id, name }) => ({ value: id, label: name }));

export const labelIn = (options: Options, value: unknown): string =>
  options.find((option) => option.value === value)?.label ?? 'Unknown';

export const sentence = (name: string): string =>
  name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');

export const shownWhen = (shown: Shown, fields: Field[]): Field[] =>
  fields.map((field) => ({ ...field, when: (values) => shown(values) && (field.when?.(values) ?? true) }));

/** The API tells "every channel" (null) from "none" (empty), which one list cannot. */
export const channelFields = (options: Options): Field[] => [
  { name: 'all_channels', label: 'Send to every channel', type: 'switch' },
  { name: 'channel_ids', label: 'Channels', type: 'multi', options, when: (values) => !values.all_channels },
];

export const channelValues = (ids: number[] | null = null): FormValues => ({
  all_channels: ids === null,
  channel_ids: ids ?? [],
});

export const channelIds = (values: FormValues): unknown =>
  values.all_channels ? null : (values.channel_ids ?? []);

export const CRON_FIELD: Field = {
  name: 'cron',
  label: 'Schedule',
  type: 'text',
  required: true,
  hint: 'Minute, hour, day, month and weekday in your time zone. 0 8 * * MON is Mondays at 08:00.',
};
