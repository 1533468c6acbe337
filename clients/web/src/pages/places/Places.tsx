import { Badge, Button, Grid, SimpleGrid, Stack, Text } from '@mantine/core';
import type { StopCluster } from '@voltrail/client';
import { type ReactNode, useState } from 'react';
import {
  DataTable,
  Loaded,
  Page,
  Panel,
  Sections,
  useApi,
  useFormat,
  useMayChange,
  usePaging,
} from '../../kit';
import { MapView, type Position } from '../../map';
import { GeofenceCard } from './GeofenceCard';
import { circleOf, type Draft, GeofenceEditor } from './GeofenceEditor';

const DEFAULT_RADIUS_M = 100;
const METRES_PER_DEGREE = 111_195;

const nameOf = (place: StopCluster): string => place.name ?? 'Unnamed place';

/** Frames a circle with room to drag it. */
function around({ latitude, longitude, radius }: Position & { radius: number }): Position[] {
  const degrees = (2.5 * radius) / METRES_PER_DEGREE;
  return [-degrees, degrees].map((by) => ({
    latitude: Math.max(-85, Math.min(85, latitude + by)),
    longitude,
  }));
}

export default function Places(): ReactNode {
  const format = useFormat();
  const mayChange = useMayChange();
  const paging = usePaging({}, { size: 50 });
  const [draft, setDraft] = useState<Draft>();
  const [fit, setFit] = useState<Position[]>();
  const geofences = useApi('geofences.list');
  const visited = useApi('locations.clusters', paging.input);
  const places = paging.visible(visited.data ?? []);
  const circle = draft && circleOf(draft);

  function edit(next: Draft): void {
    const shown = circleOf(next);
    setDraft(next);
    if (shown) setFit(around(shown));
    window.scrollTo({ top: 0 });
  }
  const fence = ({ name, latitude, longitude, radius }: StopCluster): void =>
    edit({ name: name ?? undefined, circle: { latitude, longitude, radius } });
  const reshape = (change: Draft['circle']): void =>
    setDraft((old) => old && { ...old, circle: { ...old.circle, ...change } });
  function pick({ latitude, longitude }: Position): void {
    if (draft) reshape({ latitude, longitude });
    else edit({ circle: { latitude, longitude, radius: DEFAULT_RADIUS_M } });
  }

  // Both lists go to the map together, since it fits its content only once.
  const content = !geofences.isPending &&
    !visited.isPending && {
      circles: draft
        ? circle && [{ ...circle, id: 'draft', label: draft.saved?.name ?? 'New geofence' }]
        : geofences.data?.map((geofence) => ({ ...geofence, label: geofence.name })),
      markers: draft
        ? []
        : places
            .filter((place) => place.geofence_id === null)
            .map((place, id) => ({
              ...place,
              id,
              label: nameOf(place),
              onClick: mayChange ? () => fence(place) : undefined,
            })),
    };
  const geofenceCell = (place: StopCluster): ReactNode =>
    place.geofence_id === null ? (
      mayChange && (
        <Button variant="subtle" size="xs" onClick={() => fence(place)}>
          Make geofence
        </Button>
      )
    ) : (
      <Badge variant="default">Geofence</Badge>
    );
  // Several spots of one town share its name, so the last visit helps to tell them apart.
  const placeCell = (place: StopCluster): ReactNode => (
    <Stack gap={0}>
      <Text size="sm">{nameOf(place)}</Text>
      <Text size="xs" c="dimmed">
        {format.date(place.last_visited)}
      </Text>
    </Stack>
  );

  const geofenceList = (
    <Loaded
      query={geofences}
      empty={`No geofences yet.${mayChange ? ' Tap the map, or pick one of your visited places.' : ''}`}
    >
      {(rows) => (
        <SimpleGrid cols={{ base: 1, lg: 2 }}>
          {rows.map((geofence) => (
            <GeofenceCard
              key={geofence.id}
              geofence={geofence}
              others={rows.filter((other) => other !== geofence)}
              onEdit={() => edit({ saved: geofence, circle: {} })}
            />
          ))}
        </SimpleGrid>
      )}
    </Loaded>
  );
  const visitedList = (
    <Panel>
      <Loaded query={visited} empty="Places appear here once a drive has ended.">
        {() => (
          <DataTable
            label="Visited places"
            rows={places}
            columns={[
              { title: 'Place and last visit', cell: placeCell },
              { title: 'Visits', cell: (place) => format.number(place.visit_count, 0), right: true },
              { title: 'Geofence', cell: geofenceCell, right: true },
            ]}
          />
        )}
      </Loaded>
      {paging.pager(visited.data)}
    </Panel>
  );

  return (
    <Page
      title="Places"
      subtitle={mayChange && !draft && 'A geofence names the drives that end in it, and prices its charges.'}
      actions={
        mayChange &&
        !draft && <Button onClick={() => edit({ circle: { radius: DEFAULT_RADIUS_M } })}>Add geofence</Button>
      }
    >
      <Grid>
        <Grid.Col span={{ base: 12, md: draft ? 7 : 12 }}>
          <MapView
            label="Map of geofences and visited places"
            height="clamp(280px, 45vh, 520px)"
            {...content}
            fit={fit}
            onPick={mayChange ? pick : undefined}
            onMoveCircle={draft && ((_, position) => pick(position))}
          />
        </Grid.Col>
        {draft && (
          <Grid.Col span={{ base: 12, md: 5 }}>
            <GeofenceEditor draft={draft} onChange={reshape} onClose={() => setDraft(undefined)} />
          </Grid.Col>
        )}
      </Grid>
      {!draft && (
        <Sections
          tabs={[
            { value: 'geofences', label: 'Geofences', content: geofenceList },
            { value: 'visited', label: 'Visited places', content: visitedList },
          ]}
        />
      )}
    </Page>
  );
}
