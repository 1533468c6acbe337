import { Group as Row } from '@mantine/core';
import type { Group } from '@voltrail/client';
import {
  DataTable,
  DeleteButton,
  type Fields,
  FormButton,
  Loaded,
  Panel,
  useAction,
  useApi,
  useMe,
  VehicleNames,
} from '../../kit';
import { FleetCommand } from '../fleet/FleetCommand';
import { GroupSharing } from '../fleet/Sharing';

export function Groups({ editable }: { editable: boolean }) {
  const groups = useApi('groups.list');
  const subject = useMe()?.subject ?? null;
  const create = useAction('groups.create', { success: 'Group created' });
  const update = useAction('groups.update', { success: 'Group saved' });
  const remove = useAction('groups.delete', { success: 'Group deleted' });
  const fields = [
    { name: 'name', label: 'Name', type: 'text', required: true },
    { name: 'vehicle_ids', label: 'Vehicles', type: 'vehicles' },
  ] as const satisfies Fields;

  const actionsFor = (group: Group) => {
    if (subject !== null && group.owner !== null && group.owner !== subject)
      return `Shared by ${group.owner}`;
    if (!editable) return null;
    return (
      <Row gap="xs" justify="flex-end">
        <GroupSharing group={group} />
        <FormButton
          subtle
          label="Edit"
          title={`Edit ${group.name}`}
          fields={fields}
          initial={{ name: group.name, vehicle_ids: group.vehicle_ids }}
          submitLabel="Save group"
          onSubmit={(_, { name, vehicle_ids }) =>
            update.mutateAsync({
              name,
              vehicle_ids: vehicle_ids === null ? [] : vehicle_ids,
              group_id: group.id,
            })
          }
        />
        <DeleteButton
          of={{ group_id: group.id }}
          question={`Delete ${group.name} and end its shares? Its vehicles stay.`}
          others={groups.data?.flatMap(({ id, name, owner }) =>
            id !== group.id && owner === group.owner ? { value: id, label: name } : [],
          )}
          onDelete={(move_to) => remove.mutateAsync({ group_id: group.id, move_to })}
        />
      </Row>
    );
  };

  return (
    <Panel
      title="Vehicle groups"
      actions={
        editable && (
          <FormButton
            label="New group"
            fields={fields}
            submitLabel="Create group"
            onSubmit={(values) => create.mutateAsync(values)}
          />
        )
      }
    >
      <Loaded
        query={groups}
        empty="No groups yet. A group names a set of vehicles, to filter or share them together."
      >
        {(rows) => (
          <DataTable
            label="Vehicle groups"
            rows={rows}
            columns={[
              { title: 'Name', cell: (group) => group.name },
              {
                title: 'Vehicles',
                cell: (group) =>
                  group.vehicle_ids.length > 0 ? <VehicleNames ids={group.vehicle_ids} /> : 'None',
              },
              {
                title: 'Command',
                cell: (group) =>
                  editable &&
                  group.vehicle_ids.length > 0 && (
                    <FleetCommand name={group.name} target={{ group_id: group.id }} />
                  ),
              },
              { title: 'Actions', right: true, cell: actionsFor },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}
