import { Button, Text } from '@mantine/core';
import type { TeslamateId } from '@voltrail/client';
import type { ReactNode } from 'react';
import {
  DataTable,
  FormButton,
  IfMayChange,
  Loaded,
  Panel,
  useAction,
  useApi,
  useFleet,
  useLevel,
  useMayChange,
  VehicleName,
} from '../../kit';

export function TeslaMateIds(): ReactNode {
  const ids = useApi('teslamateIds.list');
  const { count, few, only } = useFleet();
  if (!count) return null;
  return (
    <Panel
      title="TeslaMate ids"
      actions={
        <IfMayChange>
          <TypeId vehicleId={only?.id} />
        </IfMayChange>
      }
    >
      <Text size="sm">
        What reads TeslaMate's MQTT topics, such as evcc, knows each car by an id. If a car keeps its id from
        TeslaMate, nothing there has to change.
        {!few && ' Only cars that have such an id are listed.'}
      </Text>
      <Loaded query={ids}>
        {(rows) => (
          <DataTable
            label="Ids of the cars"
            rows={few ? rows : rows.filter(({ keep, imported_id }) => keep || imported_id !== null)}
            columns={[
              { title: 'Car', cell: ({ vehicle_id }) => <VehicleName id={vehicle_id} /> },
              {
                title: 'Id',
                cell: ({ topic_id }) => topic_id,
                under: ({ keep }) => (keep ? 'Kept from TeslaMate' : "Voltrail's own"),
              },
              { title: 'Action', right: true, cell: (car) => <KeepButton car={car} /> },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}

function KeepButton({ car: { vehicle_id, keep, imported_id } }: { car: TeslamateId }): ReactNode {
  const set = useAction('teslamateIds.set', { success: 'Id saved' });
  const isOwner = useLevel(vehicle_id) === 'owner';
  const mayChange = useMayChange();
  if (!isOwner || !mayChange || (!keep && imported_id === null)) return null;
  return (
    <Button
      size="xs"
      variant="light"
      loading={set.isPending}
      onClick={() => set.mutate({ vehicle_id, keep: !keep })}
    >
      {keep ? "Use Voltrail's" : `Keep TeslaMate's ${imported_id}`}
    </Button>
  );
}

/** For a car whose id no import has noted. */
function TypeId({ vehicleId }: { vehicleId: number | undefined }): ReactNode {
  const set = useAction('teslamateIds.set', { success: 'Id saved' });
  return (
    <FormButton
      subtle
      label="Type an id"
      title="Keep an id from TeslaMate"
      fields={[
        { name: 'vehicle_id', label: 'Car', type: 'vehicle', level: 'owner', required: true },
        {
          name: 'id',
          label: 'Its id in TeslaMate',
          type: 'number',
          required: true,
          integer: true,
          min: 1,
          hint: 'The 1 in teslamate/cars/1/state',
        },
      ]}
      initial={{ vehicle_id: vehicleId }}
      submitLabel="Keep it"
      onSubmit={(values) => set.mutateAsync({ ...values, keep: true })}
    />
  );
}
