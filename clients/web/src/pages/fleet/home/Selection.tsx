import { Button, Group, Paper, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, messageOf, toast, useFormat } from '../../../kit';
import { FleetCommand } from '../FleetCommand';
import type { Filter } from './view';

/** The most cars that one command may go to. */
const MOST = 5000;

export type Selection = { ids: ReadonlySet<number>; toggle(id: number): void; set(ids: number[]): void };

/** The ticked cars. They stay ticked through searches and pages. */
export function useSelection(): Selection {
  const [ids, setIds] = useState<ReadonlySet<number>>(new Set());
  return {
    ids,
    toggle: (id) => setIds(new Set(ids.has(id) ? [...ids].filter((one) => one !== id) : [...ids, id])),
    set: (all) => setIds(new Set(all)),
  };
}

export function SelectAll({
  selection,
  filter,
  count,
}: {
  selection: Selection;
  filter: Filter;
  count: number;
}): ReactNode {
  const select = useMutation({
    mutationFn: () => api.call('vehicles.summary', { ...filter, min_level: 'driver', with_ids: true }),
    onSuccess({ ids }) {
      selection.set(ids ?? []);
      if (!ids?.length) toast('You may not command any of these cars.');
    },
    onError: (error) => toast(messageOf(error), 'error'),
  });
  if (count < 2 || count > MOST) return null;
  return (
    <Button variant="subtle" size="xs" loading={select.isPending} onClick={() => select.mutate()}>
      Select all
    </Button>
  );
}

export function SelectionBar({ selection }: { selection: Selection }): ReactNode {
  const format = useFormat();
  const { size } = selection.ids;
  if (size === 0) return null;
  return (
    <Paper withBorder shadow="md" p="xs" pl="md" className="car-selection">
      <Group gap={4} wrap="nowrap">
        <Text fw={600} flex={1}>
          {format.number(size, 0)} selected
        </Text>
        <Button variant="subtle" size="xs" onClick={() => selection.set([])}>
          Clear
        </Button>
        <FleetCommand name={format.count(size, 'car')} target={{ vehicle_ids: [...selection.ids] }} />
      </Group>
    </Paper>
  );
}
