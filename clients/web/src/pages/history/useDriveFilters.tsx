import { Button } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useFilters } from '../../kit';
import { useChoice, useSearchBox } from './list-controls';
import { asPurpose, PURPOSES } from './purposes';

const CHOICES = [{ value: '', label: 'Any purpose' }, ...PURPOSES, { value: 'none', label: 'Unclassified' }];

export function useDriveFilters() {
  const { vehicleId, period, bar } = useFilters();
  const [purpose, purposeSelect] = useChoice('purpose', 'Purpose', CHOICES);
  const [q, searchBox] = useSearchBox('q', 'Search', 'Place, note or tag');
  const [tag, tagBox] = useSearchBox('tag', 'Tag', 'Exact tag', 50);
  const [driver, driverBox] = useSearchBox('driver', 'Driver', 'Driver’s whole name');
  const [opened, { open }] = useDisclosure(Boolean(tag || driver));
  const scope = { vehicle_id: vehicleId, ...period };
  return {
    scope,
    /** Whether only some of the period's drives are selected. */
    narrowed: Boolean(purpose || q || tag || driver),
    filter: {
      ...scope,
      purpose: asPurpose(purpose),
      classified: purpose === 'none' ? false : undefined,
      q,
      tag,
      driver,
    },
    bar,
    controls: (
      <>
        {searchBox}
        {purposeSelect}
        {opened || tag || driver ? (
          <>
            {driverBox}
            {tagBox}
          </>
        ) : (
          <Button variant="subtle" px="xs" onClick={open}>
            More filters
          </Button>
        )}
      </>
    ),
  };
}

export type DriveFilters = ReturnType<typeof useDriveFilters>;
