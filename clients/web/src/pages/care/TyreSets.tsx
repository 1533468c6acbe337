import { Badge, Group, SimpleGrid, Text } from '@mantine/core';
import type { TireSet } from '@voltrail/client';
import { ConfirmButton, FormButton, Loaded, Panel, Stats, useAction, useApi, useFormat } from '../../kit';
import { type CarProps, Detail, Item, Items, joined, wholeDistance } from './parts';

const FIELDS = [
  { name: 'name', label: 'Name', type: 'text', required: true, hint: 'Such as “Winter, 18 inch”.' },
  { name: 'notes', label: 'Notes', type: 'textarea' },
] as const;

function TyreSet({ set, mayChange }: { set: TireSet; mayChange: boolean }) {
  const format = useFormat();
  const mount = useAction('tireSets.mount', { success: 'Tyre change saved' });
  const update = useAction('tireSets.update', { success: 'Tyres saved' });
  const remove = useAction('tireSets.delete', { success: 'Tyres deleted' });
  const forget = useAction('tireSets.deleteMounting', { success: 'Tyre change deleted' });
  const tire_set_id = set.id;
  const actions = (
    <>
      <FormButton
        subtle
        label={set.mounted ? 'Add earlier use' : 'Put on'}
        title={`Put on ${set.name}`}
        submitLabel="Save"
        fields={[
          { name: 'mounted_at', label: 'Put on at', type: 'datetime', hint: 'Empty is now.' },
          {
            name: 'removed_at',
            label: 'Taken off at',
            type: 'datetime',
            hint: 'Empty is when the next set went on.',
          },
        ]}
        onSubmit={(values) => mount.mutateAsync({ ...values, tire_set_id })}
      />
      <FormButton
        subtle
        label="Edit"
        title="Edit the tyres"
        submitLabel="Save"
        fields={FIELDS}
        initial={set}
        onSubmit={(_, changes) => update.mutateAsync({ ...changes, tire_set_id })}
      />
      <ConfirmButton
        danger
        question={`Delete “${set.name}”? Its distance will count for no set.`}
        onConfirm={() => remove.mutate({ tire_set_id })}
      >
        Delete
      </ConfirmButton>
    </>
  );
  return (
    <Panel
      title={set.name}
      actions={
        set.mounted && (
          <Badge variant="light" color="teal">
            On the car
          </Badge>
        )
      }
    >
      <Detail>{set.notes}</Detail>
      <Stats
        items={[
          { label: 'Distance', value: wholeDistance(format, set.distance_m) },
          { label: 'Consumption', value: format.efficiency(set.efficiency_wh_per_m) },
        ]}
      />
      {set.mountings.length === 0 ? (
        <Text size="sm">Not on the car yet.</Text>
      ) : (
        <Items label={`Times that ${set.name} was on the car`}>
          {set.mountings.map(({ id, mounted_at, removed_at, distance_m, efficiency_wh_per_m }) => (
            <Item
              key={id}
              title={
                removed_at
                  ? `${format.date(mounted_at)} to ${format.date(removed_at)}`
                  : `Since ${format.date(mounted_at)}`
              }
              actions={
                mayChange && (
                  <ConfirmButton
                    question="Forget this tyre change? The set before it then stayed on."
                    onConfirm={() => forget.mutate({ mounting_id: id })}
                  >
                    Forget
                  </ConfirmButton>
                )
              }
            >
              <Detail>
                {set.mountings.length > 1 &&
                  joined([wholeDistance(format, distance_m), format.efficiency(efficiency_wh_per_m)])}
              </Detail>
            </Item>
          ))}
        </Items>
      )}
      {mayChange && (
        <Group gap="xs" justify="flex-end">
          {actions}
        </Group>
      )}
    </Panel>
  );
}

export function TyreSets({ vehicle_id, mayChange }: CarProps) {
  const sets = useApi('tireSets.list', { vehicle_id });
  const create = useAction('tireSets.create', { success: 'Tyres added' });
  return (
    <>
      <Loaded
        query={sets}
        empty="No tyres yet. Each set gets the distance and consumption of its time on the car."
      >
        {(rows) => (
          <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: 'start' }}>
            {rows.map((set) => (
              <TyreSet key={set.id} set={set} mayChange={mayChange} />
            ))}
          </SimpleGrid>
        )}
      </Loaded>
      {mayChange && (
        <Group justify={sets.data?.length ? 'flex-start' : 'center'}>
          <FormButton
            label="Add tyres"
            submitLabel="Save"
            fields={[
              ...FIELDS,
              {
                name: 'mounted_at',
                label: 'Put on at',
                type: 'datetime',
                hint: 'Empty if they are not on the car.',
              },
            ]}
            onSubmit={(values) => create.mutateAsync({ ...values, vehicle_id })}
          />
        </Group>
      )}
    </>
  );
}
