import { Group, Text } from '@mantine/core';
import type { Trip } from '@voltrail/client';
import { useLocation } from 'wouter';
import {
  FormButton,
  MAIN_LIST,
  PagedTable,
  useAction,
  useApi,
  useFilters,
  useFleet,
  useFormat,
  useLevel,
  VehicleName,
} from '../../kit';
import { carColumn } from './columns';
import { HistoryPage } from './HistoryPage';
import { useChoice } from './list-controls';
import { assertInOrder, DAY_FIELDS, NAME_FIELD, tripDates, tripName, tripPath } from './trip-words';

const KINDS = [
  { value: '', label: 'All trips' },
  { value: 'saved', label: 'Saved' },
  { value: 'automatic', label: 'Automatic' },
] as const;

export default function Trips() {
  const format = useFormat();
  const withCar = !useFleet().only;
  const { vehicleId, period, bar } = useFilters();
  const [kind, kindSelect] = useChoice('kind', 'Kind', KINDS);
  return (
    <HistoryPage title="Trips" actions={<NewTrip vehicleId={vehicleId} />}>
      <Group gap="xs">
        {bar}
        {kindSelect}
      </Group>
      <PagedTable
        label="Trips"
        path="trips.list"
        filter={{ vehicle_id: vehicleId, ...period, kind: kind || undefined, overlapping: true }}
        paging={MAIN_LIST}
        empty="No trips in this period."
        href={tripPath}
        columns={[
          {
            title: 'Trip',
            cell: (trip) => tripName(trip, format),
            under: (trip) => (
              <>
                {tripDates(trip, format)}
                {withCar && (
                  <Text span inherit hiddenFrom="sm">
                    {' '}
                    · <VehicleName id={trip.vehicle_id} />
                  </Text>
                )}
              </>
            ),
          },
          ...carColumn<Trip>(withCar),
          {
            title: 'Driving',
            right: true,
            wide: true,
            cell: (trip) => format.duration(trip.total_duration_s),
          },
          { title: 'Charged', right: true, wide: true, cell: (trip) => format.energy(trip.energy_added_wh) },
          {
            title: 'Cost',
            right: true,
            wide: true,
            cell: (trip) => format.costs(trip.costs),
            under: (trip) =>
              trip.unpriced_charge_count > 0 && `${trip.unpriced_charge_count} without a price`,
          },
          {
            title: 'Distance',
            right: true,
            cell: (trip) => format.distance(trip.total_distance_m),
            under: (trip) => format.count(trip.drive_count, 'drive'),
          },
        ]}
      />
    </HistoryPage>
  );
}

function NewTrip({ vehicleId }: { vehicleId: number | undefined }) {
  const [, navigate] = useLocation();
  const owned = useApi('vehicles.list', { min_level: 'owner', limit: 2 }).data ?? [];
  const ownsChosen = useLevel(vehicleId) === 'owner';
  const create = useAction('trips.create', { success: 'Trip saved' });
  if (owned.length === 0) return null;
  return (
    <FormButton
      label="New trip"
      fields={[
        NAME_FIELD,
        { name: 'vehicle_id', label: 'Vehicle', type: 'vehicle', level: 'owner', required: true },
        ...DAY_FIELDS,
      ]}
      initial={{ vehicle_id: ownsChosen ? vehicleId : owned.length === 1 ? owned[0]?.id : undefined }}
      submitLabel="Save trip"
      onSubmit={async (values) => {
        assertInOrder(values);
        navigate(tripPath(await create.mutateAsync(values)));
      }}
    />
  );
}
