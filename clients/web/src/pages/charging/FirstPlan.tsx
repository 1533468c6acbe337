import { Button, Group, Stack, Text, ThemeIcon, Title, VisuallyHidden } from '@mantine/core';
import type { Geofence } from '@voltrail/client';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Panel } from '../../kit';
import { NewPlanForm } from './PlanForm';
import { hasCheapHours } from './places';

type StepProps = { number: number; title: string; isDone?: boolean; children: ReactNode };

function Step({ number, title, isDone, children }: StepProps): ReactNode {
  return (
    <Panel>
      <Group gap="sm" wrap="nowrap">
        <ThemeIcon radius="xl" variant={isDone ? 'filled' : 'light'} aria-hidden>
          {isDone ? <Check size={16} /> : number}
        </ThemeIcon>
        <Title order={2} size="h5">
          {title}
          {isDone && <VisuallyHidden>: done</VisuallyHidden>}
        </Title>
      </Group>
      {children}
    </Panel>
  );
}

const namesOf = (places: Geofence[]): string =>
  new Intl.ListFormat('en').format([
    ...places.slice(0, 3).map(({ name }) => name),
    ...(places.length > 3 ? [`${places.length - 3} more`] : []),
  ]);

/** Leads from nothing to a plan: a place, its price, and what the car must have by when. */
export function FirstPlan({ vehicleId, places }: { vehicleId: number; places: Geofence[] }): ReactNode {
  const priced = places.filter(hasCheapHours);
  const hasPlace = places.length > 0;
  return (
    <Stack maw={520} style={{ overflowWrap: 'anywhere' }}>
      <Text>
        Plug in as you always do. Voltrail charges in the cheapest hours, and has the car ready on time.
      </Text>
      <Step number={1} title="Where do you charge?" isDone={hasPlace}>
        <Text size="sm" c="dimmed">
          {hasPlace
            ? `You have marked ${namesOf(places)}.`
            : 'A plan acts only at one place, such as your home.'}
        </Text>
        {!hasPlace && (
          <Button component={Link} href="/places" mr="auto">
            Mark it on the map
          </Button>
        )}
      </Step>
      <Step number={2} title="What does power cost there?" isDone={priced.length > 0}>
        <Text size="sm" c="dimmed">
          {priced.length > 0
            ? `The price changes with the hour at ${namesOf(priced)}.`
            : 'Let the place follow the market’s prices, or give it your tariff’s cheap hours. With one price all day, only solar power is worth waiting for.'}
        </Text>
        {hasPlace && priced.length === 0 && (
          <Group gap="xs">
            <Button component={Link} href="/prices">
              Follow the market
            </Button>
            <Button component={Link} href="/places" variant="default">
              Enter a tariff
            </Button>
          </Group>
        )}
      </Step>
      <Step number={3} title="When must the car be ready?">
        {hasPlace ? (
          <NewPlanForm vehicleId={vehicleId} places={places} />
        ) : (
          <Text size="sm" c="dimmed">
            You say how full, by what time, and on which days.
          </Text>
        )}
      </Step>
    </Stack>
  );
}
