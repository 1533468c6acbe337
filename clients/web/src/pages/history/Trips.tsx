import { Anchor, Badge, Group, NativeSelect, SimpleGrid, Stack, Text } from '@mantine/core';
import type { Trip } from '@voltrail/client';
import { Link } from 'wouter';
import {
  ConfirmButton,
  FormButton,
  Loaded,
  MAIN_LIST,
  Page,
  Panel,
  useAction,
  useApi,
  useFilters,
  useFormat,
  useLevel,
  useOwnVehicles,
  usePaging,
  useParam,
  useVehicles,
} from '../../kit';

const NAME = { name: 'name', label: 'Name', type: 'text', required: true } as const;
const KINDS = [
  { value: '', label: 'All trips' },
  { value: 'saved', label: 'Saved' },
  { value: 'automatic', label: 'Automatic' },
];

export default function Trips() {
  const { vehicleId, period, bar } = useFilters();
  const options = useOwnVehicles();
  const [kind, setKind] = useParam('kind');
  const paging = usePaging(
    {
      vehicle_id: vehicleId,
      ...period,
      kind: kind === 'saved' || kind === 'automatic' ? kind : undefined,
    },
    MAIN_LIST,
  );
  const trips = useApi('trips.list', paging.input);
  const create = useAction('trips.create', { success: 'Trip saved' });
  return (
    <Page
      title="Trips"
      subtitle="Drives and charges that belong together"
      actions={
        options.length > 0 && (
          <FormButton
            label="New trip"
            fields={[
              NAME,
              { name: 'vehicle_id', label: 'Vehicle', type: 'select', options, required: true },
              { name: 'start_date', label: 'First day', type: 'date', required: true },
              { name: 'end_date', label: 'Last day', type: 'date', required: true },
            ]}
            initial={{ vehicle_id: (options.find(({ value }) => value === vehicleId) ?? options[0])?.value }}
            submitLabel="Save trip"
            onSubmit={(values) => create.mutateAsync(values)}
          />
        )
      }
    >
      <Group align="flex-end">
        {bar}
        <NativeSelect
          label="Kind"
          data={KINDS}
          value={kind}
          onChange={(event) => setKind(event.currentTarget.value)}
        />
      </Group>
      <Loaded query={trips} empty="No trips in this period.">
        {(rows) => (
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            {paging.visible(rows).map((trip) => (
              <TripCard key={trip.id ?? `${trip.vehicle_id} ${trip.started_at}`} trip={trip} />
            ))}
          </SimpleGrid>
        )}
      </Loaded>
      {paging.pager(trips.data)}
    </Page>
  );
}

function TripCard({ trip }: { trip: Trip }) {
  const format = useFormat();
  const { nameOf } = useVehicles();
  const isOwner = useLevel(trip.vehicle_id) === 'owner';
  // The lists filter by whole days, and Swedish dates are written as ISO ones.
  const day = (time: string) => new Date(time).toLocaleDateString('sv-SE', { timeZone: format.timezone });
  const search = new URLSearchParams({
    vehicle: String(trip.vehicle_id),
    period: 'custom',
    from: day(trip.started_at),
    ...(trip.ended_at && { to: day(trip.ended_at) }),
  });
  const figures = {
    Distance: format.distance(trip.total_distance_m),
    Driving: format.duration(trip.total_duration_s),
    'Energy used': format.energy(trip.total_energy_wh),
    Efficiency: format.efficiency(
      trip.efficiency_wh_per_km === null ? null : trip.efficiency_wh_per_km / 1000,
    ),
    Charged: format.energy(trip.energy_added_wh),
    [trip.unpriced_charge_count ? `Cost (${trip.unpriced_charge_count} unpriced)` : 'Cost']: format.costs(
      trip.costs,
    ),
  };
  return (
    <Panel
      title={trip.name ?? `Trip of ${format.date(trip.started_at)}`}
      actions={<Badge variant="default">{trip.kind}</Badge>}
    >
      <Stack gap="sm">
        <Text size="sm" c="dimmed">
          {nameOf(trip.vehicle_id)} · {format.dateTime(trip.started_at)} –{' '}
          {trip.ended_at ? format.dateTime(trip.ended_at) : 'under way'}
        </Text>
        <SimpleGrid cols={3}>
          {Object.entries(figures).map(([label, value]) => (
            <div key={label}>
              <Text size="xs" c="dimmed">
                {label}
              </Text>
              <Text fw={600}>{value}</Text>
            </div>
          ))}
        </SimpleGrid>
        <Group>
          <Anchor component={Link} size="sm" href={`/drives?${search}`}>
            Drives ({trip.drive_count})
          </Anchor>
          <Anchor component={Link} size="sm" href={`/charges?${search}`}>
            Charges ({trip.charge_count})
          </Anchor>
          {isOwner &&
            (trip.id === null ? <KeepTrip trip={trip} /> : <EditTrip id={trip.id} name={trip.name} />)}
        </Group>
      </Stack>
    </Panel>
  );
}

function KeepTrip({ trip }: { trip: Trip }) {
  const create = useAction('trips.create', { success: 'Trip saved' });
  const to = trip.ended_at;
  if (to === null) return null;
  return (
    <FormButton
      subtle
      label="Name and save"
      fields={[NAME]}
      submitLabel="Save trip"
      onSubmit={(values) =>
        create.mutateAsync({
          vehicle_id: trip.vehicle_id,
          name: values.name,
          from: trip.started_at,
          to,
        })
      }
    />
  );
}

function EditTrip({ id, name }: { id: number; name: string | null }) {
  const update = useAction('trips.update', { success: 'Trip updated' });
  const remove = useAction('trips.delete', { success: 'Trip deleted' });
  const hint = 'Leave empty to keep it';
  return (
    <>
      <FormButton
        subtle
        label="Edit"
        title="Edit trip"
        initial={{ name }}
        submitLabel="Save trip"
        fields={[
          NAME,
          { name: 'start_date', label: 'First day', type: 'date', hint },
          { name: 'end_date', label: 'Last day', type: 'date', hint },
        ]}
        onSubmit={(values) => update.mutateAsync({ ...values, trip_id: id })}
      />
      <ConfirmButton
        danger
        question="Delete this trip? Its drives and charges are kept."
        onConfirm={() => remove.mutate({ trip_id: id })}
      >
        Delete
      </ConfirmButton>
    </>
  );
}
