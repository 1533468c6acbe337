import { Button, Paper, SimpleGrid, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAction } from '../../kit';
import type { StepProps } from './parts';

const WAYS = [
  {
    way: 'own',
    title: 'Straight to Tesla',
    text: 'You need a domain that leads to this server, and an application at Tesla, which you make in a few minutes. Nobody else sees your data. Tesla bills by use.',
    label: 'Use my own application',
  },
  {
    way: 'relay',
    title: 'Through Teslemetry or Tessie',
    text: "You need no domain, only a token from one of these paid services. It sees your cars' data, and bills you in place of Tesla.",
    label: 'Use a relay',
  },
] as const;

export function WayStep({ status }: StepProps): ReactNode {
  const choose = useAction('setup.chooseWay');
  const isLinked = status.link.authenticated || status.link.relay !== null;
  return (
    <>
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm">
        {WAYS.map(({ way, title, text, label }) => (
          <Paper key={way} withBorder p="sm">
            <Stack gap="xs" h="100%">
              <Text fw={600}>{title}</Text>
              <Text size="sm" flex={1}>
                {text}
              </Text>
              <Button
                variant={way === 'own' ? 'filled' : 'default'}
                disabled={isLinked || way === status.way}
                loading={choose.isPending && choose.variables?.way === way}
                onClick={() => choose.mutate({ way })}
              >
                {way === status.way ? 'Chosen' : label}
              </Button>
            </Stack>
          </Paper>
        ))}
      </SimpleGrid>
      {isLinked && <Text size="sm">To change the way, first disconnect your account below.</Text>}
    </>
  );
}
