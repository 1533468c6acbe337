import { Anchor, Group, Stack, Text, ThemeIcon } from '@mantine/core';
import type { DiaryEntry } from '@voltrail/client';
import { CircleHelp, Download, Route, SquareParking, Zap } from 'lucide-react';
import { Link } from 'wouter';
import { type Format, useFormat } from '../../kit';
import { journey, levelChange } from './figures';

const KINDS = {
  drive: { name: 'Drive', Icon: Route, color: 'blue', list: '/drives' },
  charge: { name: 'Charge', Icon: Zap, color: 'green', list: '/charges' },
  stay: { name: 'Parked', Icon: SquareParking, color: 'gray', list: null },
  update: { name: 'Software update', Icon: Download, color: 'violet', list: null },
  gap: { name: 'Driven unseen', Icon: CircleHelp, color: 'orange', list: null },
};

/** Less would read as 0 kWh. */
const LEAST_SHOWN_WH = 50;
const CAUSES = [
  ['climate_wh', 'Climate'],
  ['sentry_wh', 'Sentry'],
  ['exported_wh', 'Powershare'],
] as const;

export function titleOf(entry: DiaryEntry): string {
  const { kind, place, version, continued, inferred } = entry;
  const name = inferred ? 'Inferred charge' : KINDS[kind].name;
  if (continued) return `${name}, continued`;
  if (kind === 'update') return `${name} to ${version}`;
  if (kind === 'drive' || kind === 'gap') return `${name}: ${journey({ ...entry, end_place: place })}`;
  return place ? `${name} at ${place}` : name;
}

function detailsOf(entry: DiaryEntry, format: Format, begunBefore: boolean): string {
  return [
    begunBefore ? `Since ${format.dateTime(entry.started_at)}` : format.time(entry.started_at),
    entry.duration_s > 0 && `${format.duration(entry.duration_s)}${entry.ended_at ? '' : ' so far'}`,
    entry.distance_m !== null && format.distance(entry.distance_m),
    entry.start_battery_level !== null && entry.end_battery_level !== null && levelChange(entry),
    ...CAUSES.map(
      ([cause, name]) =>
        (entry.causes?.[cause] ?? 0) >= LEAST_SHOWN_WH && `${name} ${format.energy(entry.causes?.[cause])}`,
    ),
  ]
    .flatMap((detail) => (detail ? detail.replaceAll(' ', '\u00a0') : []))
    .join(' · ');
}

interface Props {
  entry: DiaryEntry;
  /** It began before the days that are shown. */
  begunBefore: boolean;
  onPoint: (driveId: number | null) => void;
}

export function Entry({ entry, begunBefore, onPoint }: Props) {
  const format = useFormat();
  const { Icon, color, list } = KINDS[entry.kind];
  const point = () => onPoint(entry.kind === 'drive' ? entry.record_id : null);
  const added = entry.kind === 'charge' && entry.energy_wh !== null;
  return (
    <Group
      component="li"
      wrap="nowrap"
      gap="sm"
      align="flex-start"
      onMouseEnter={point}
      onFocus={point}
      onMouseLeave={() => onPoint(null)}
      onBlur={() => onPoint(null)}
    >
      <ThemeIcon variant="light" radius="xl" size="lg" color={color}>
        <Icon size={18} aria-hidden />
      </ThemeIcon>
      <Stack gap={0} flex={1} miw={0} style={{ overflowWrap: 'anywhere' }}>
        <Text size="sm" fw={500}>
          {list ? (
            <Anchor component={Link} href={`${list}/${entry.record_id}`} inherit>
              {titleOf(entry)}
            </Anchor>
          ) : (
            titleOf(entry)
          )}
        </Text>
        <Text size="xs" c="dimmed">
          {detailsOf(entry, format, begunBefore)}
        </Text>
      </Stack>
      {entry.kind !== 'update' && !entry.continued && (
        <Stack gap={0} ta="right">
          <Text size="sm">
            {added && '+'}
            {format.energy(entry.energy_wh)}
          </Text>
          <Text size="xs" c="dimmed">
            {format.costs(entry.costs)}
          </Text>
        </Stack>
      )}
    </Group>
  );
}
