import { Button, Code, SimpleGrid, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Empty, Panel, useMe } from '../../../kit';

export function Welcome(): ReactNode {
  if (useMe()?.role === 'viewer') return <Empty>No car has been shared with you yet.</Empty>;
  return (
    <SimpleGrid cols={{ base: 1, sm: 2 }}>
      <Panel title="Connect your car">
        <Stack align="flex-start">
          <Text>
            There are no cars here yet. Set-up leads from a Tesla application to live data, and checks each
            step.
          </Text>
          <Button component={Link} href="/setup">
            Start set-up
          </Button>
        </Stack>
      </Panel>
      <Panel title="Or look around first">
        <Text mb="md">The demo runs simulated cars and needs no Tesla account.</Text>
        <Code block>npm start -- demo</Code>
      </Panel>
    </SimpleGrid>
  );
}
