import { Anchor, Button, Group, Stack, Text } from '@mantine/core';
import type { SetupCar, SetupStreaming } from '@voltrail/client';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAction, useFormat } from '../../kit';
import { QrCode } from '../admin/QrCode';
import { CarCard, Note, nameOf, type StepProps, Waiting } from './parts';
import { RelayState } from './RelayStep';

function Pairing({ car }: { car: SetupCar }): ReactNode {
  if (car.pairing === 'paired') return <Text size="sm">Paired.</Text>;
  if (car.pairing === 'not_needed') return <Text size="sm">This car takes commands without a key.</Text>;
  if (!car.pairing_url) return null;
  return (
    <>
      <QrCode text={car.pairing_url} label={`QR code to pair ${nameOf(car)}`} />
      <Button component="a" href={car.pairing_url} target="_blank" rel="noreferrer">
        Open in the Tesla app
      </Button>
      <Waiting>Waiting for the car. This page notices by itself.</Waiting>
    </>
  );
}

export function PairingStep({ status }: StepProps): ReactNode {
  return (
    <>
      <Text size="sm">
        A car takes commands and streams only once it holds Voltrail's key. Scan its code with the phone that
        has the owner's Tesla app, or press the button on that phone.
      </Text>
      {status.cars.map((car) => (
        <CarCard key={car.vehicle_id} car={car}>
          <Pairing car={car} />
        </CarCard>
      ))}
    </>
  );
}

const STREAMS: Record<SetupCar['stream'], string> = {
  not_asked: 'Not streaming yet.',
  stopped: 'Streaming is off. Voltrail asks the car for data while it is awake.',
  waits_for_pairing: 'Streaming waits for pairing, and starts by itself once the car is paired.',
  on: 'Streaming is on.',
  unable: 'Tesla says that this car cannot stream.',
  interrupted:
    "Tesla has dropped or refused this stream, as it does at the application's billing limit. Voltrail keeps trying.",
};

const PORT_PROBLEMS: Record<NonNullable<SetupStreaming['port_problem']>, string> = {
  taken: 'Another program on the server is using it. Stop that program.',
  not_allowed: 'The system does not let Voltrail use it.',
  other: "The server's log says why.",
};

export function StreamingStep({ status: { cars, streaming, install } }: StepProps): ReactNode {
  const { money } = useFormat();
  const start = useAction('setup.startStreaming', { timeoutMs: 120_000 });
  const decline = useAction('streaming.delete');
  const { host, port, port_problem, usd_per_car, ready } = streaming;
  const unasked = cars.filter(({ stream }) => stream === 'not_asked');
  const total = money(usd_per_car * unasked.length, 'USD');
  return (
    <>
      <Text size="sm">
        A streaming car reports every few seconds, and sleeps as usual. Tesla bills it: about{' '}
        <b>{money(usd_per_car, 'USD')} a month</b> for a car that is driven an hour a day
        {unasked.length > 1 && `, so ${total} for these ${unasked.length}`}. You can stop it on the car's
        page.
      </Text>
      {install && (
        <Text size="sm">
          The cars call <b>{host}</b> on port <b>{port}</b>. In your router or firewall, lead that port
          straight to this server, past any web proxy.
          {streaming.from_environment && " The server's environment has fixed this address."}
        </Text>
      )}
      {port_problem && (
        <Note color="red" title="Voltrail cannot open its port for the cars">
          <Stack gap="xs" align="flex-start">
            {install ? PORT_PROBLEMS[port_problem] : 'Tell an admin.'} Voltrail tries again every minute.
            {unasked.length === 0 && (
              <Button variant="default" loading={start.isPending} onClick={() => start.mutate({})}>
                Try again
              </Button>
            )}
          </Stack>
        </Note>
      )}
      {cars.map((car) => {
        const { vehicle_id, stream, reason } = car;
        const mayStart = stream === 'stopped' || (stream === 'not_asked' && unasked.length > 1);
        return (
          <CarCard key={vehicle_id} car={car}>
            <Text size="sm">{reason ?? STREAMS[stream]}</Text>
            {(mayStart || stream === 'not_asked') && (
              <Group gap="xs">
                {mayStart && (
                  <Button
                    size="xs"
                    variant="light"
                    disabled={start.isPending}
                    onClick={() => start.mutate({ vehicle_id })}
                  >
                    Stream this car
                  </Button>
                )}
                {stream === 'not_asked' && (
                  <Button
                    size="xs"
                    variant="default"
                    disabled={decline.isPending}
                    onClick={() => decline.mutate({ vehicle_id })}
                  >
                    Do without streaming
                  </Button>
                )}
              </Group>
            )}
          </CarCard>
        );
      })}
      {(unasked.length > 0 || (cars.length === 0 && !ready)) && (
        <Group>
          <Button loading={start.isPending} onClick={() => start.mutate({})}>
            {unasked.length > 0 ? `Yes, at about ${total} a month` : "Let members' cars stream"}
          </Button>
        </Group>
      )}
    </>
  );
}

export function SignalStep({ status: { cars, link, install, streaming } }: StepProps): ReactNode {
  const expected = cars.filter(({ stream, heard }) => link.relay || heard || stream === 'on');
  return (
    <>
      <RelayState link={link} />
      {expected.map((car) => (
        <CarCard key={car.vehicle_id} car={car}>
          {car.heard ? (
            <Text size="sm">
              Live data has arrived.{' '}
              <Anchor component={Link} href={`/vehicles/${car.vehicle_id}`} underline="always" inherit>
                See the car
              </Anchor>
            </Text>
          ) : (
            <Waiting>Waiting for its first signal…</Waiting>
          )}
        </CarCard>
      ))}
      {expected.some(({ heard }) => !heard) && (
        <Text size="sm">
          A sleeping car sends nothing: open a door, or the Tesla app. It can take half an hour, and you need
          not keep this page open.
          {install &&
            !link.relay &&
            ` If it stays silent, check that port ${streaming.port} reaches this server from the internet. The System page lists the callers that were turned away.`}
        </Text>
      )}
    </>
  );
}
