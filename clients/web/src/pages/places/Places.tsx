import { Badge, Button, Modal, SimpleGrid } from '@mantine/core';
import type { Input, VisitedLocation } from '@voltrail/client';
import { type ReactNode, useState } from 'react';
import {
  DataTable,
  Form,
  Loaded,
  Page,
  Panel,
  Sections,
  useAction,
  useApi,
  useFormat,
  useMayChange,
  usePaging,
} from '../../kit';
import { MapView } from '../../map';
import { GEOFENCE_FIELDS } from './fields';
import { GeofenceCard } from './GeofenceCard';

const DEFAULT_RADIUS_M = 100;

export default function Places(): ReactNode {
  const format = useFormat();
  const mayChange = useMayChange();
  const paging = usePaging({}, { size: 50 });
  const [draft, setDraft] = useState<Partial<Input<'geofences.create'>>>();
  const geofences = useApi('geofences.list');
  const visited = useApi('locations.list', paging.input);
  const create = useAction('geofences.create', { success: 'Geofence added' });
  const places = paging.visible(visited.data ?? []);
  const nameOf = (place: VisitedLocation): string => place.name ?? 'Unnamed place';
  // Both lists go to the map together, since it fits its content only once.
  const content = !geofences.isPending &&
    !visited.isPending && {
      circles: geofences.data?.map((geofence) => ({ ...geofence, label: geofence.name })),
      markers: places
        .filter((place) => place.geofence_id === null)
        .map((place, id) => ({ ...place, id, label: nameOf(place) })),
    };
  const geofenceCell = ({ geofence_id, name, latitude, longitude }: VisitedLocation): ReactNode =>
    geofence_id === null ? (
      mayChange && (
        <Button
          variant="subtle"
          size="xs"
          onClick={() => setDraft({ name: name ?? '', latitude, longitude })}
        >
          Make geofence
        </Button>
      )
    ) : (
      <Badge variant="default">Geofence</Badge>
    );

  const geofenceList = (
    <Loaded
      query={geofences}
      empty={`No geofences yet.${mayChange ? ' Click the map where you park or charge.' : ''}`}
    >
      {(rows) => (
        <SimpleGrid cols={{ base: 1, lg: 2 }}>
          {rows.map((geofence) => (
            <GeofenceCard key={geofence.id} geofence={geofence} />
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
              { title: 'Place', cell: nameOf },
              { title: 'Visits', cell: (place) => format.number(place.visit_count, 0), right: true },
              { title: 'Last visit', cell: (place) => format.dateTime(place.last_visited), wide: true },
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
      subtitle={
        mayChange &&
        'Click the map to add a geofence. It names the drives that end there and prices the charges.'
      }
      actions={mayChange && <Button onClick={() => setDraft({})}>Add geofence</Button>}
    >
      <MapView
        label="Map of geofences and visited places"
        height={420}
        {...content}
        onPick={mayChange ? setDraft : undefined}
      />
      <Sections
        tabs={[
          { value: 'geofences', label: 'Geofences', content: geofenceList },
          { value: 'visited', label: 'Visited places', content: visitedList },
        ]}
      />
      <Modal
        opened={draft !== undefined}
        onClose={() => setDraft(undefined)}
        title="New geofence"
        closeButtonProps={{ 'aria-label': 'Close' }}
      >
        {draft && (
          <Form
            fields={GEOFENCE_FIELDS}
            initial={{ radius: DEFAULT_RADIUS_M, ...draft }}
            submitLabel="Save geofence"
            onSubmit={async (values) => {
              await create.mutateAsync(values);
              setDraft(undefined);
            }}
          />
        )}
      </Modal>
    </Page>
  );
}
