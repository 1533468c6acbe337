import { Stack } from '@mantine/core';
import type { DiaryEntry } from '@voltrail/client';
import { type ReactNode, useMemo, useState } from 'react';
import { Loaded, Panel, useApi, useFormat, usePaging } from '../../kit';
import type { MapMarker } from '../../map';
import { Entry, titleOf } from './DiaryEntry';
import { addDays, dayBegins, dayOf } from './days';
import { RecordsMap } from './RecordsMap';
import { Totals } from './Totals';

const PAGE = { size: 150, inUrl: true };
const HEADING = new Intl.DateTimeFormat(undefined, {
  weekday: 'long',
  day: 'numeric',
  month: 'long',
  timeZone: 'UTC',
});

/** One marker for a spot, to about 100 m. A charge wins over a stay, and the newest over the older. */
function stopsOf(entries: DiaryEntry[]): MapMarker[] {
  const spots = new Map<string, MapMarker>();
  for (const kind of ['charge', 'stay'] as const)
    for (const entry of entries) {
      const { latitude, longitude, record_id } = entry;
      if (entry.kind !== kind || latitude === null || longitude === null) continue;
      const id = `${latitude.toFixed(3)} ${longitude.toFixed(3)}`;
      const href = kind === 'charge' ? `/charges/${record_id}` : undefined;
      if (!spots.has(id))
        spots.set(id, { id, kind, latitude, longitude, href, label: entry.place ?? titleOf(entry) });
    }
  return [...spots.values()];
}

/** A car's entries from the first day to the last, beside their map. */
export function DiaryDays({ car, first, last }: { car: number; first: string; last: string }): ReactNode {
  const format = useFormat();
  const zone = format.timezone;
  const scope = { vehicle_id: car, from: dayBegins(first, zone), to: dayBegins(addDays(last, 1), zone) };
  const paging = usePaging(scope, PAGE);
  const diary = useApi('diary.list', paging.input);
  const totals = useApi('analytics.fleet', scope).data;
  const [pointedAt, pointAt] = useState<number | null>(null);
  const markers = useMemo(() => stopsOf(diary.data ?? []), [diary.data]);
  const begunBefore = (entry: DiaryEntry) => dayOf(entry.started_at, zone) < first;
  const listedOn = (entry: DiaryEntry) => (begunBefore(entry) ? first : dayOf(entry.started_at, zone));
  return (
    <>
      {totals && totals.drive_count + totals.charge_count > 0 && (
        <Totals
          items={[
            { label: format.count(totals.drive_count, 'drive'), value: format.distance(totals.distance_m) },
            { label: 'Used driving', value: format.energy(totals.energy_used_wh) },
            ...(totals.charge_count > 0
              ? [
                  {
                    label: format.count(totals.charge_count, 'charge'),
                    value: format.energy(totals.energy_added_wh),
                  },
                  {
                    label: 'Paid',
                    value: format.costs(totals.costs),
                    hint:
                      totals.unpriced_charge_count > 0 && `${totals.unpriced_charge_count} without a price`,
                  },
                ]
              : []),
          ]}
        />
      )}
      <Loaded
        query={diary}
        empty={`Nothing was recorded ${first === last ? 'on this day' : 'in this week'}.`}
      >
        {(rows) => {
          const entries = paging.visible(rows).map((entry) => ({ entry, day: listedOn(entry) }));
          const overnight = rows.find((entry) => entry.kind === 'drive' && begunBefore(entry));
          return (
            <div className="beside-map">
              <RecordsMap
                label="Drives and stops"
                drives={{ ...scope, from: overnight?.started_at ?? scope.from }}
                markers={markers}
                highlighted={pointedAt}
              />
              <Stack>
                {[...new Set(entries.map(({ day }) => day))].map((shown) => (
                  <Panel key={shown} title={HEADING.format(new Date(shown))}>
                    <Stack component="ol" gap="sm" m={0} p={0}>
                      {entries
                        .filter(({ day }) => day === shown)
                        .map(({ entry }) => (
                          <Entry
                            key={`${entry.kind} ${entry.started_at} ${entry.version}`}
                            entry={entry}
                            begunBefore={begunBefore(entry)}
                            onPoint={pointAt}
                          />
                        ))}
                    </Stack>
                  </Panel>
                ))}
              </Stack>
            </div>
          );
        }}
      </Loaded>
      {paging.pager(diary.data)}
    </>
  );
}
