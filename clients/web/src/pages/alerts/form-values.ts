import type { Field, Fields, FormValues, Options } from '../../kit';

export const namedOptions = (rows: { id: number; name: string }[] = []): Options<number> =>
  rows.map(({ id, name }) => ({ value: id, label: name }));

/** The API tells "every channel" (null) from "none" (empty), which one list cannot. */
export const channelFields = (options: Options<number>) =>
  [
    { name: 'all_channels', label: 'Send to every channel', type: 'switch' },
    {
      name: 'channel_ids',
      label: 'Channels',
      type: 'multi',
      options,
      when: (values) => !values.all_channels,
    },
  ] as const satisfies Fields;

export const channelValues = (ids: unknown = null): FormValues => ({
  all_channels: ids === null,
  channel_ids: ids ?? [],
});

export const channelIds = (values: { all_channels?: boolean; channel_ids?: number[] }): number[] | null =>
  values.all_channels ? null : (values.channel_ids ?? []);

export const CRON_FIELD = {
  name: 'cron',
  label: 'Schedule',
  type: 'text',
  required: true,
  hint: 'Minute, hour, day, month and weekday in your time zone. 0 8 * * MON is Mondays at 08:00.',
} as const satisfies Field;

/** Stored PINs come back masked, so an edit keeps them only by leaving unchanged commands out. */
export function unlessSame<Value>(next: Value, saved: Value): Value | undefined {
  return JSON.stringify(next) === JSON.stringify(saved) ? undefined : next;
}
