import type { Vehicle } from '@voltrail/client';
import type { ReactNode } from 'react';
import { ConfirmButton, DataTable, Empty, type Fields, FormButton, Panel, useAction } from '../../kit';

const FIELDS = [
  { name: 'name', label: 'Name', type: 'text', required: true, hint: 'Such as plate, driver or cost centre' },
  { name: 'value', label: 'Value', type: 'text', required: true },
] as const satisfies Fields;

export function Labels({ vehicle: { id, labels, level } }: { vehicle: Vehicle }): ReactNode {
  const update = useAction('vehicles.update', { success: 'Labels saved' });
  const rows = Object.entries(labels).map(([name, value]) => ({ id: name, value }));
  const without = (name: string) =>
    Object.fromEntries(Object.entries(labels).filter(([one]) => one !== name));
  const isOwner = level === 'owner';
  return (
    <Panel
      title="Labels"
      actions={
        isOwner && (
          <FormButton
            label="Set a label"
            fields={FIELDS}
            submitLabel="Save label"
            onSubmit={({ name, value }) =>
              update.mutateAsync({ vehicle_id: id, labels: { ...labels, [name.trim()]: value } })
            }
          />
        )
      }
    >
      {rows.length === 0 ? (
        <Empty>No labels yet.</Empty>
      ) : (
        <DataTable
          label="Labels"
          rows={rows}
          columns={[
            { title: 'Name', cell: (row) => row.id },
            { title: 'Value', cell: (row) => row.value },
            {
              title: 'Actions',
              right: true,
              cell: (row) =>
                isOwner && (
                  <ConfirmButton
                    question={`Remove the label ${row.id}?`}
                    onConfirm={() => update.mutate({ vehicle_id: id, labels: without(row.id) })}
                  >
                    Remove
                  </ConfirmButton>
                ),
            },
          ]}
        />
      )}
    </Panel>
  );
}
