import { Anchor, Group, Stack, Text, ThemeIcon } from '@mantine/core';
import type { DiaryEntry } from '@voltrail/client';
import { CircleHelp, Download, Route, SquareParking, Zap } from 'lucide-react';
import { Link } from 'wouter';
import { type Format, Loaded, MAIN_LIST, Panel, useApi, useFormat, usePaging } from '../../kit';
import { type ScopeProps, VehiclePage } from '../insight/VehiclePage';
import { journey, levelChange } from './figures';

const KINDS = {
  drive: { name: 'Drive', Icon: Route, color: 'blue', list: '/drives' },
  charge: { name: 'Charge', Icon: Zap, color: 'green', list: '/charges' },
  stay: { name: 'Parked', Icon: SquareParking, color: 'gray', list: null },
  update: { name: 'Software update', Icon: Download, color: 'violet', list: null },
  gap: { name: 'Driven unseen', Icon: CircleHelp, color: 'orange', list: null },
};

const CAUSES = [
  ['climate_wh', 'Climate'],
  ['sentry_wh', 'Sentry'],
  ['exported_wh', 'Powershare'],
] as const;

export default function Diary() {
  return (
    <VehiclePage title="Diary" subtitle="Everything that the car did, and what it cost">
      {(scope) => <Days scope={scope} />}
    </VehiclePage>
  );
}

function Days({ scope }: ScopeProps) {
  const format = useFormat();
  const paging = usePaging(scope, MAIN_LIST);
  const diary = useApi('diary.list', paging.input);
  const dayOf = (entry: DiaryEntry) => format.date(entry.started_at);
  return (
    <>
      <Loaded query={diary} empty="Nothing was recorded in this period.">
        {(rows) => {
          const entries = paging.visible(rows);
          return [...new Set(entries.map(dayOf))].map((day) => (
            <Panel key={day} title={day}>
              <Stack component="ol" gap="sm" m={0} p={0}>
                {entries
                  .filter((entry) => dayOf(entry) === day)
                  .map((entry) => (
                    <Entry key={`${entry.kind} ${entry.started_at} ${entry.version}`} entry={entry} />
                  ))}
              </Stack>
            </Panel>
          ));
        }}
      </Loaded>
      {paging.pager(diary.data)}
    </>
  );
}

function titleOf(entry: DiaryEntry): string {
  const { kind, place, version, continued, inferred } = entry;
  const name = inferred ? 'Inferred charge' : KINDS[kind].name;
  if (continued) return `${name}, continued`;
  if (kind === 'update') return `${name} to ${version}`;
  if (kind === 'drive' || kind === 'gap') return `${name}: ${journey({ ...entry, end_place: place })}`;
  return place ? `${name} at ${place}` : name;
}

function detailsOf(entry: DiaryEntry, format: Format): string {
  return [
    format.time(entry.started_at),
    entry.duration_s > 0 && `${format.duration(entry.duration_s)}${entry.ended_at ? '' : ' so far'}`,
    entry.distance_m !== null && format.distance(entry.distance_m),
    entry.start_battery_level !== null && entry.end_battery_level !== null && levelChange(entry),
    ...CAUSES.map(
      ([cause, name]) => entry.causes?.[cause] && `${name} ${format.energy(entry.causes[cause])}`,
    ),
  ]
    .flatMap((detail) => (detail ? detail.replaceAll(' ', '\u00a0') : []))
    .join(' · ');
}

function Entry({ entry }: { entry: DiaryEntry }) {
  const format = useFormat();
  const { Icon, color, list } = KINDS[entry.kind];
  const added = entry.kind === 'charge' && entry.energy_wh !== null;
  return (
    <Group component="li" wrap="nowrap" gap="sm" align="flex-start">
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
          {detailsOf(entry, format)}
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
