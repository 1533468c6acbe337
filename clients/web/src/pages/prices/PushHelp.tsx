import { Anchor, Code, Stack, Text } from '@mantine/core';
import type { PriceFeed } from '@voltrail/client';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { restUrl } from '../../kit';

const HOUR_MS = 3_600_000;

export function PushHelp({ feed }: { feed: PriceFeed }): ReactNode {
  const hour = (ahead: number): string =>
    new Date((Math.floor(Date.now() / HOUR_MS) + ahead) * HOUR_MS).toISOString().replace('.000', '');
  const body = { prices: [{ start: hour(0), end: hour(1), price_per_kwh: 0.25 }] };
  const command = [
    `curl -X PUT ${restUrl(`/price-feeds/${feed.id}/prices`)}`,
    `-H 'Authorization: Bearer YOUR_KEY'`,
    `-H 'Content-Type: application/json'`,
    `-d '${JSON.stringify(body)}'`,
  ].join(' \\\n  ');
  return (
    <details open={feed.last_price_at === null}>
      <Text component="summary" size="sm" py="xs" style={{ cursor: 'pointer' }}>
        How to send prices
      </Text>
      <Stack gap="xs">
        <Text size="sm">
          Have Home Assistant or a script send them like this, in {feed.currency} for a kWh, with an{' '}
          <Anchor component={Link} href="/access" inherit underline="always">
            API key
          </Anchor>{' '}
          that may write. A price replaces any that it overlaps, so sending one twice does no harm.
        </Text>
        <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere', userSelect: 'all' }}>
          {command}
        </Code>
      </Stack>
    </details>
  );
}
