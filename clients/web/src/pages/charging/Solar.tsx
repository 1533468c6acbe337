import { Button, Modal, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { Geofence } from '@voltrail/client';
import type { ReactNode } from 'react';
import { IfMayChange, Loaded, Panel, restUrl, ToPaste, useApi, useFormat } from '../../kit';

const REFRESH_MS = 15_000;

export function Solar({ place }: { place: Geofence }): ReactNode {
  const format = useFormat();
  const [opened, { open, close }] = useDisclosure();
  const meter = useApi('solar.get', { geofence_id: place.id }, { refetchMs: REFRESH_MS });
  return (
    <Panel title="Solar power">
      <Loaded query={meter}>
        {({ export_power_w: watts, read_at, fresh }) =>
          fresh && watts !== null ? (
            <p className="charging-figure">
              <b>{format.power(Math.abs(watts))}</b> {watts < 0 ? 'from the grid' : 'to the grid'}
            </p>
          ) : (
            <Text size="sm" c="dimmed">
              {read_at
                ? `The meter’s last reading came ${format.ago(read_at)}.`
                : 'The meter has sent no reading yet.'}{' '}
              Until one arrives, the plan goes by prices alone.
            </Text>
          )
        }
      </Loaded>
      <IfMayChange>
        <Button size="xs" variant="light" mr="auto" onClick={open}>
          How to send readings
        </Button>
      </IfMayChange>
      <Modal opened={opened} onClose={close} title="Send your meter’s readings" size="lg">
        <Stack style={{ overflowWrap: 'anywhere' }}>
          <Text size="sm">
            Have your inverter or Home Assistant send the watts that the house feeds into the grid, every 10
            to 60 seconds. While the house draws from the grid, the number is negative.
          </Text>
          <ToPaste
            label="Publish the bare number to this MQTT topic"
            value={`telemetry/places/${place.id}/export_power`}
            hint="If your cars’ topics begin with another word than “telemetry”, so does this one."
          />
          <ToPaste
            label="Or send it over HTTP"
            value={`curl -X PUT ${restUrl(`/geofences/${place.id}/solar`)} -H 'content-type: application/json' -d '{"export_power_w": 2400}'`}
            hint="If Voltrail asks you to sign in, add an API key from the Access page."
          />
        </Stack>
      </Modal>
    </Panel>
  );
}
