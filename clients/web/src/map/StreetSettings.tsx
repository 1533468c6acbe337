import { Switch } from '@mantine/core';
import type { ReactNode } from 'react';
import { Panel } from '../kit';
import { OFFERED, useConsent } from './streets';

/** Where a user takes back what they allowed on a map. */
export function StreetSettings(): ReactNode {
  const consent = useConsent();
  if (OFFERED.kind !== 'openfreemap') return null;
  return (
    <Panel title="Maps">
      <Switch
        label="Show streets"
        description="They come from OpenFreeMap, which sees your IP address and the areas that you view."
        checked={consent.given ?? false}
        disabled={consent.given === undefined}
        onChange={(event) => consent.set(event.target.checked)}
      />
    </Panel>
  );
}
