import { Group, Stack, Text } from '@mantine/core';
import { useQueryClient } from '@tanstack/react-query';
import type { Vehicle } from '@voltrail/client';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { carName, DeleteButton, Form, Panel, useAction } from '../../kit';
import { RecipientButton } from './RecipientButton';

/** Leaves the page of a car that the user may no longer be able to open. */
function useLeave(vehicle_id: number): () => void {
  const [, navigate] = useLocation();
  const queries = useQueryClient();
  return () => {
    // Home would otherwise begin by showing it again.
    void queries.resetQueries({ queryKey: ['vehicles.list'] });
    navigate('/');
    queries.removeQueries({ queryKey: ['vehicles.get', { vehicle_id }] });
  };
}

export function HandOver({
  vehicleId: vehicle_id,
  name,
  onDone,
}: {
  vehicleId: number;
  name: string;
  onDone?: () => void;
}): ReactNode {
  const handOver = useAction('owners.set', { success: 'The car has a new owner', removes: { vehicle_id } });
  return (
    <RecipientButton label="Hand over" verb="Hand over to">
      {(submit) => (
        <Stack gap="sm">
          <Text size="sm">
            The new owner gets {name} with its whole history, including every place it has been. The present
            owner no longer sees it, its shares end, and it leaves their groups. Nothing is deleted, and
            nothing changes at Tesla.
          </Text>
          <Form
            submitLabel="Hand over"
            fields={[
              {
                name: 'subject',
                label: 'New owner',
                type: 'text',
                required: true,
                hint: 'The name they sign in with',
              },
            ]}
            onSubmit={({ subject: typed }) =>
              submit(typed, (subject) => handOver.mutateAsync({ vehicle_id, subject }).then(onDone))
            }
          />
        </Stack>
      )}
    </RecipientButton>
  );
}

function DeleteCar({ vehicle }: { vehicle: Vehicle }): ReactNode {
  const vehicle_id = vehicle.id;
  const remove = useAction('vehicles.delete', { success: 'Car deleted', removes: { vehicle_id } });
  const leave = useLeave(vehicle_id);
  return (
    <Panel title="Delete this car">
      <Text size="sm">
        Removes the car and all that Voltrail has recorded of it. Export its history first if you want to keep
        it.
      </Text>
      <Group>
        <DeleteButton
          of={{ vehicle_id }}
          question={`Delete ${carName(vehicle)}? Its drives, charges, signals and shares are lost, and only a backup brings them back. It is told to stop streaming, unless it streams through a relay. Your places and your other cars stay. The car stays in your Tesla account, so it returns, without its history, when you next look for cars.`}
          onDelete={(move_to) => remove.mutateAsync({ vehicle_id, move_to }, { onSuccess: leave })}
        >
          Delete car
        </DeleteButton>
      </Group>
    </Panel>
  );
}

export function Ownership({
  vehicle,
  mayHandOver,
  hasUsers,
}: {
  vehicle: Vehicle;
  mayHandOver: boolean;
  hasUsers: boolean;
}): ReactNode {
  const leave = useLeave(vehicle.id);
  return (
    <>
      {hasUsers && (
        <Panel title="New owner">
          <Text size="sm">
            {mayHandOver
              ? 'Give the car and its history to another user here.'
              : 'An admin can give the car and its history to another user here.'}{' '}
            If you have sold it, delete it instead, so that the buyer does not see where you have been.
          </Text>
          {mayHandOver && (
            <Group>
              <HandOver vehicleId={vehicle.id} name={carName(vehicle)} onDone={leave} />
            </Group>
          )}
        </Panel>
      )}
      {vehicle.level === 'owner' && <DeleteCar vehicle={vehicle} />}
    </>
  );
}
