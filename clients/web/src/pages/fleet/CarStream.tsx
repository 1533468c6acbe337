import { Alert, Anchor, Group, Radio, Stack, Text } from '@mantine/core';
import { type StreamPreset, type StreamStatus, type Vehicle, VoltrailError } from '@voltrail/client';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { ConfirmButton, carName, Loaded, messageOf, Panel, useAction, useApi, useFormat } from '../../kit';

const STATES: Record<StreamStatus['state'], { color: string; text: string }> = {
  off: { color: 'gray', text: 'This car is not streaming.' },
  pending: { color: 'blue', text: 'Tesla has the request. The stream starts when the car is next awake.' },
  active: { color: 'teal', text: 'This car streams while it is awake.' },
  skipped: { color: 'orange', text: 'This car is not streaming yet.' },
  failed: { color: 'red', text: 'The request did not get through to Tesla. Voltrail keeps trying.' },
  dropped: { color: 'orange', text: 'Tesla has dropped the stream. Voltrail will ask for it again.' },
};

const PRESETS: Record<StreamPreset['name'], { label: string; about: string }> = {
  economy: { label: 'Economy', about: 'Rougher routes and energy figures' },
  standard: { label: 'Standard', about: 'Right for most owners' },
  detailed: { label: 'Detailed', about: 'Readings about twice as often' },
};

function Refusal({ error }: { error: Error }): ReactNode {
  const isOff = error instanceof VoltrailError && error.code === 'STREAM_SERVER_NOT_CONFIGURED';
  return (
    <Alert p="xs" color="red">
      {isOff
        ? 'This server takes no streams yet. An admin turns that on in Set-up, under “Stream live data”.'
        : messageOf(error)}
    </Alert>
  );
}

function Choice({
  vehicle,
  status,
  presets,
}: {
  vehicle: Vehicle;
  status: StreamStatus;
  presets: StreamPreset[];
}): ReactNode {
  const format = useFormat();
  const subscribe = useAction('streaming.subscribe', { quiet: true });
  const stop = useAction('streaming.delete', { success: 'Stream stopped' });
  const [picked, pick] = useState<string>();
  const vehicle_id = vehicle.id;
  const { state, estimate, message, group_id } = status;
  const isOn = state !== 'off';
  // A preset that an earlier release saved may lack a field or two.
  const current = presets.find(
    (one) => Math.abs(one.estimate.signals_per_month / (estimate?.signals_per_month ?? 0) - 1) < 0.02,
  );
  const chosen = presets.find(({ name }) => name === (picked ?? (isOn ? current?.name : 'standard')));
  const cost = ({ usd_per_month }: StreamPreset['estimate']): string =>
    `about ${format.money(usd_per_month, 'USD')} a month`;
  const leavesGroup = group_id === null ? '' : " It no longer follows its group's stream.";
  return (
    <Stack gap="sm">
      <Alert role="status" p="xs" color={STATES[state].color}>
        {STATES[state].text} {message} {estimate && `Streaming costs ${cost(estimate)}.`}
      </Alert>
      <Radio.Group
        label="How much to stream"
        description="Tesla bills for it. The estimates are for an hour of driving a day."
        value={chosen?.name ?? null}
        onChange={pick}
      >
        <Stack gap="xs" mt="xs">
          {presets.map((one) => (
            <Radio
              key={one.name}
              value={one.name}
              label={`${PRESETS[one.name].label}: ${cost(one.estimate)}`}
              description={PRESETS[one.name].about}
            />
          ))}
        </Stack>
      </Radio.Group>
      {subscribe.error && <Refusal error={subscribe.error} />}
      <Group>
        {chosen && (chosen !== current || !['active', 'pending'].includes(state)) && (
          <ConfirmButton
            loading={subscribe.isPending}
            question={`Stream from ${carName(vehicle)} for ${cost(chosen.estimate)}? What is recorded so far stays as it is.${leavesGroup}`}
            // Without fields the car follows the defaults, also when a later release changes them.
            onConfirm={() =>
              subscribe.mutate({ vehicle_id, fields: chosen.name === 'standard' ? undefined : chosen.fields })
            }
          >
            {!isOn ? 'Start streaming' : chosen === current ? 'Try again now' : 'Change stream'}
          </ConfirmButton>
        )}
        {isOn && (
          <ConfirmButton
            danger
            loading={stop.isPending}
            question={`Stop the stream of ${carName(vehicle)}? Its cost ends, and drives and charges from now on may be missed or recorded roughly. The history and the car's pairing stay, and you can start again here.${leavesGroup}`}
            onConfirm={() => stop.mutate({ vehicle_id })}
          >
            Stop streaming
          </ConfirmButton>
        )}
      </Group>
    </Stack>
  );
}

export function CarStream({ vehicle }: { vehicle: Vehicle }): ReactNode {
  const link = useApi('auth.status', {});
  const streams = useApi('streaming.list', { vehicle_id: vehicle.id, cached: true }, { refetchMs: 30_000 });
  const presets = useApi('streaming.defaults').data?.presets;
  const status = streams.data?.find(({ vehicle_id }) => vehicle_id === vehicle.id);
  function content(): ReactNode {
    if (link.data?.relay)
      return (
        <Text size="sm">
          Your relay decides what this car streams, and bills you for it. Change it in your account there.
        </Text>
      );
    if (link.data?.authenticated === false && status?.state === 'off')
      return (
        <Text size="sm">
          To start a stream, first{' '}
          <Anchor component={Link} href="/setup" inherit underline="always">
            connect your Tesla account
          </Anchor>
          .
        </Text>
      );
    return (
      status && presets && !link.isPending && <Choice vehicle={vehicle} status={status} presets={presets} />
    );
  }
  return (
    <Panel title="Live data">
      <Loaded query={streams}>{content}</Loaded>
    </Panel>
  );
}
