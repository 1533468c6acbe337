import { Alert, Anchor, Group, Loader, Paper, Stack, Text } from '@mantine/core';
import type { SetupCar, SetupStatus } from '@voltrail/client';
import type { ReactNode } from 'react';
import type { Chores } from './chores';

export type StepProps = { status: SetupStatus; chores: Chores };

export const FIXED = "The server's environment has fixed this, so it cannot be changed here.";

export function Note({ color, title, children }: { color: string; title?: string; children: ReactNode }) {
  return (
    <Alert role="status" p="xs" color={color} title={title}>
      {children}
    </Alert>
  );
}

export function Waiting({ children }: { children: ReactNode }) {
  return (
    <Group role="status" gap="xs" wrap="nowrap">
      <Loader size="xs" type="dots" />
      <Text size="sm">{children}</Text>
    </Group>
  );
}

export function Outside({ href, children }: { href: string; children: ReactNode }) {
  return (
    <Anchor href={href} target="_blank" rel="noreferrer" underline="always" inherit>
      {children}
    </Anchor>
  );
}

export const nameOf = ({ name, vin }: SetupCar): string => name ?? vin;

export function CarCard({ car, children }: { car: SetupCar; children: ReactNode }) {
  return (
    <Paper withBorder p="sm">
      <Stack gap="xs" align="flex-start">
        <Text fw={600}>{nameOf(car)}</Text>
        {children}
      </Stack>
    </Paper>
  );
}
