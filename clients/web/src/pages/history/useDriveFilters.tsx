import { Group, NativeSelect, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useFilters, useParam } from '../../kit';
import { asPurpose, PURPOSES } from './purposes';

const CHOICES = [{ value: '', label: 'Any purpose' }, ...PURPOSES, { value: 'none', label: 'Unclassified' }];

export function useDriveFilters() {
  const { vehicleId, period, bar } = useFilters();
  const [purpose, setPurpose] = useParam('purpose');
  const [tag, setTag] = useParam('tag');
  const [settledTag] = useDebouncedValue(tag.trim(), 300);
  return {
    period,
    filter: {
      vehicle_id: vehicleId,
      ...period,
      purpose: asPurpose(purpose),
      classified: purpose === 'none' ? false : undefined,
      tag: settledTag || undefined,
    },
    bar: (
      <Group align="flex-end">
        {bar}
        <NativeSelect
          label="Purpose"
          data={CHOICES}
          value={purpose}
          onChange={(event) => setPurpose(event.currentTarget.value)}
        />
        <TextInput label="Tag" value={tag} onChange={(event) => setTag(event.currentTarget.value)} />
      </Group>
    ),
  };
}

export type DriveFilter = ReturnType<typeof useDriveFilters>['filter'];
