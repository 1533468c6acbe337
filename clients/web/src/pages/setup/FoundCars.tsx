import { Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { messageOf } from '../../kit';
import { Note, nameOf, type StepProps, Waiting } from './parts';

function summaryOf({ account_cars, cars }: StepProps['status']): string {
  if (account_cars === 0) return 'No car was found in this account.';
  const others = account_cars - cars.length;
  const own = cars.length > 0 ? `Your cars: ${cars.map(nameOf).join(', ')}. ` : '';
  if (others === 0) return own;
  return `${own}${others === 1 ? 'One car belongs' : `${others} cars belong`} to somebody else here, who pairs and streams ${others === 1 ? 'it' : 'them'}.`;
}

export function FoundCars({ status, chores: { findCars } }: StepProps): ReactNode {
  if (findCars.isPending) return <Waiting>Looking for your cars…</Waiting>;
  return (
    <>
      {findCars.error ? (
        <Note color="red">{messageOf(findCars.error)}</Note>
      ) : (
        <Text size="sm">{summaryOf(status)}</Text>
      )}
      <Group>
        <Button variant="default" onClick={() => findCars.mutate({ revive: true })}>
          Look for new or deleted cars
        </Button>
      </Group>
    </>
  );
}
