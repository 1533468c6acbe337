import type { ReactNode } from 'react';
import { ConfirmButton, DataTable, FormButton, Loaded, Panel, useAction, useApi } from '../../kit';

const LEVELS = [
  { value: 'viewer', label: 'Viewer: sees the car and its history' },
  { value: 'driver', label: 'Driver: also sends commands' },
] as const;

export function Sharing({ vehicleId }: { vehicleId: number }): ReactNode {
  const shares = useApi('shares.ofVehicle', { vehicle_id: vehicleId });
  const share = useAction('shares.shareVehicle', { success: 'Car shared' });
  const withdraw = useAction('shares.withdrawVehicle', { success: 'Share withdrawn' });
  const add = (
    <FormButton
      label="Share this car"
      submitLabel="Share"
      initial={{ level: 'viewer' }}
      fields={[
        {
          name: 'subject',
          label: 'User',
          type: 'text',
          required: true,
          hint: "The name they sign in with. They will see the car's whole history.",
        },
        { name: 'level', label: 'Level', type: 'select', options: LEVELS, required: true },
      ]}
      onSubmit={(values) => share.mutateAsync({ ...values, vehicle_id: vehicleId })}
    />
  );
  return (
    <Panel title="Shared with" actions={shares.isSuccess && add}>
      <Loaded query={shares} empty="This car has no shares of its own.">
        {(rows) => (
          <DataTable
            label="Shares"
            rows={rows}
            columns={[
              { title: 'User', cell: (row) => row.subject },
              { title: 'Level', cell: (row) => row.level },
              {
                title: 'Action',
                right: true,
                cell: (row) => (
                  <ConfirmButton
                    danger
                    question={`Stop sharing with ${row.subject}?`}
                    onConfirm={() => withdraw.mutate({ vehicle_id: vehicleId, share_id: row.id })}
                  >
                    Withdraw
                  </ConfirmButton>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}
