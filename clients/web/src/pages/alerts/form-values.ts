import { type Field, type Fields, type FormValues, labelIn, type Options } from '../../kit';

export const namedOptions = (rows: { id: number; name: string }[] = []): Options<number> =>
  rows.map(({ id, name }) => ({ value: id, label: name }));

/** The API tells "every channel" (null) from "none" (empty), which one list cannot. */
export const channelFields = (options: Options<number>, hint?: string) =>
  [
    { name: 'all_channels', label: 'Send to every channel', type: 'switch', hint },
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

/** Whether the user changed a field whose name matches. */
export const touched = (changes: object, names: RegExp): boolean =>
  Object.keys(changes).some((name) => names.test(name));

export const changedChannels = (
  values: Parameters<typeof channelIds>[0],
  changes: object,
): number[] | null | undefined =>
  touched(changes, /^(all_channels|channel_ids)$/) ? channelIds(values) : undefined;

export function describeChannels(
  ids: number[] | null,
  channels: Options<number>,
  none = 'No channel',
): string {
  return ids ? ids.map((id) => labelIn(channels, id)).join(', ') || none : 'Every channel';
}

/** For a length of time that the API takes in seconds. */
export const IN_MINUTES = {
  label: 'min',
  digits: 1,
  fromSi: (seconds: number) => seconds / 60,
  toSi: (minutes: number) => minutes * 60,
} satisfies Field['otherUnit'];
