import { Stack } from '@mantine/core';
import type { ChargingSession, Trip as TripRecord } from '@voltrail/client';
import { useMemo } from 'react';
import { useLocation, useParams } from 'wouter';
import {
  ConfirmButton,
  DownloadLink,
  Empty,
  FormButton,
  Loaded,
  Page,
  PagedTable,
  Panel,
  useAction,
  useApi,
  useFormat,
  useKeptScroll,
  useLevel,
  useParam,
  VehicleName,
  withQuery,
} from '../../kit';
import type { MapMarker } from '../../map';
import { useChargeColumns, useDriveColumns } from './columns';
import { daysOf } from './days';
import { ratio } from './figures';
import { MOST_DRAWN, RecordsMap } from './RecordsMap';
import { Totals } from './Totals';
import { assertInOrder, DAY_FIELDS, NAME_FIELD, tripDates, tripName, tripPath } from './trip-words';

export default function Trip() {
  const { id } = useParams<{ id: string }>();
  const [vehicle] = useParam('vehicle');
  const [time] = useParam('time');
  const isSaved = id !== 'at';
  const saved = useApi('trips.get', { trip_id: Number(id) }, { enabled: isSaved });
  const around = useApi('trips.at', { vehicle_id: Number(vehicle), time }, { enabled: !isSaved });
  const trip = isSaved ? saved.data : around.data?.find(({ kind }) => kind === 'automatic');
  useKeptScroll();
  if (trip) return <TripPage key={tripPath(trip)} trip={trip} />;
  return (
    <Page title="Trip">
      <Loaded<unknown> query={isSaved ? saved : around}>
        {() => <Empty>The car was on no trip at that time.</Empty>}
      </Loaded>
    </Page>
  );
}

function markerOf({ id, latitude, longitude, place }: ChargingSession): MapMarker[] {
  if (latitude === null || longitude === null) return [];
  return [{ id, kind: 'charge', latitude, longitude, label: place ?? 'Charge', href: `/charges/${id}` }];
}

function TripPage({ trip }: { trip: TripRecord }) {
  const format = useFormat();
  const isOwner = useLevel(trip.vehicle_id) === 'owner';
  // Its own instants, since whole days would take in records of other trips.
  const period = { from: trip.started_at, to: trip.ended_at ?? undefined };
  const scope = { vehicle_id: trip.vehicle_id, ...period };
  const charges = useApi('charging.list', { ...scope, limit: MOST_DRAWN });
  const markers = useMemo(() => (charges.data ?? []).flatMap(markerOf), [charges.data]);
  const [driveColumns, chargeColumns] = [useDriveColumns(), useChargeColumns()];
  return (
    <Page
      title={tripName(trip, format)}
      subtitle={
        <>
          <VehicleName id={trip.vehicle_id} /> · {tripDates(trip, format)}
        </>
      }
      actions={
        <>
          {trip.drive_count > 0 && (
            <DownloadLink path={withQuery(`/vehicles/${trip.vehicle_id}/route`, period)}>GPX</DownloadLink>
          )}
          {isOwner && (trip.id === null ? <KeepTrip trip={trip} /> : <EditTrip id={trip.id} trip={trip} />)}
        </>
      }
    >
      <Totals
        items={[
          { label: 'Distance', value: format.distance(trip.total_distance_m) },
          { label: 'Driving', value: format.duration(trip.total_duration_s) },
          { label: 'Energy used', value: format.energy(trip.total_energy_wh) },
          { label: 'Consumption', value: format.efficiency(ratio(trip.efficiency_wh_per_km, 1000)) },
          { label: 'Charged', value: format.energy(trip.energy_added_wh) },
          {
            label: 'Cost',
            value: format.costs(trip.costs),
            hint: trip.unpriced_charge_count > 0 && `${trip.unpriced_charge_count} without a price`,
          },
        ]}
      />
      <div className="beside-map">
        <div>
          <Loaded query={charges}>
            {() => (
              <RecordsMap
                key={period.to}
                label="Routes and charges of the trip"
                drives={scope}
                markers={markers}
              />
            )}
          </Loaded>
        </div>
        <Stack>
          <Panel title={format.count(trip.drive_count, 'drive')}>
            <PagedTable
              label="Drives"
              path="drives.list"
              filter={{ ...scope, order: 'asc' }}
              empty="No drives on this trip."
              href={(drive) => `/drives/${drive.id}`}
              columns={driveColumns.filter(({ wide }) => !wide)}
            />
          </Panel>
          {trip.charge_count > 0 && (
            <Panel title={format.count(trip.charge_count, 'charge')}>
              <PagedTable
                label="Charges"
                path="charging.list"
                filter={{ ...scope, order: 'asc' }}
                empty="No charges on this trip."
                href={(charge) => `/charges/${charge.id}`}
                columns={chargeColumns.filter(({ wide }) => !wide)}
              />
            </Panel>
          )}
        </Stack>
      </div>
    </Page>
  );
}

function KeepTrip({ trip: { vehicle_id, started_at: from, ended_at: to } }: { trip: TripRecord }) {
  const [, navigate] = useLocation();
  const create = useAction('trips.create', { success: 'Trip saved' });
  if (to === null) return null;
  return (
    <FormButton
      subtle
      label="Name and save"
      fields={[NAME_FIELD]}
      submitLabel="Save trip"
      onSubmit={async ({ name }) =>
        navigate(tripPath(await create.mutateAsync({ vehicle_id, name, from, to })), { replace: true })
      }
    />
  );
}

function EditTrip({ id, trip }: { id: number; trip: TripRecord }) {
  const [, navigate] = useLocation();
  const { first, last } = daysOf(trip, useFormat().timezone);
  const update = useAction('trips.update', { success: 'Trip updated' });
  const remove = useAction('trips.delete', { success: 'Trip deleted', removes: { trip_id: id } });
  return (
    <>
      <FormButton
        subtle
        label="Edit"
        title="Edit trip"
        initial={{ name: trip.name, start_date: first, end_date: last }}
        submitLabel="Save trip"
        fields={[NAME_FIELD, ...DAY_FIELDS]}
        onSubmit={(values, changes) => {
          assertInOrder(values);
          return update.mutateAsync({ ...changes, trip_id: id });
        }}
      />
      <ConfirmButton
        danger
        question="Delete this trip? Its drives and charges are kept."
        onConfirm={() =>
          remove.mutate({ trip_id: id }, { onSuccess: () => navigate('/trips', { replace: true }) })
        }
      >
        Delete
      </ConfirmButton>
    </>
  );
}
