import { Badge, Text } from '@mantine/core';
import { ConfirmButton, DataTable, Loaded, Panel, useAction, useApi, useFormat } from '../../kit';
import { deviceName } from './device-name';

const METHODS = { password: 'a password', passkey: 'a passkey', oidc: 'your provider' };

export function Devices() {
  const format = useFormat();
  const devices = useApi('devices.list');
  const end = useAction('devices.end', { success: 'That device is signed out' });
  return (
    <Panel title="Signed-in devices">
      <Loaded query={devices}>
        {(rows) => (
          <DataTable
            label="Signed-in devices"
            rows={rows}
            columns={[
              {
                title: 'Device',
                cell: ({ user_agent, method, created_at, address }) => (
                  <>
                    {deviceName(user_agent)}
                    <Text size="xs" c="dimmed">
                      Signed in {format.date(created_at)} with {METHODS[method]}
                      {address && `. Last seen at ${address}`}
                    </Text>
                  </>
                ),
              },
              {
                title: 'Last used',
                cell: ({ current, last_seen_at }) =>
                  current ? <Badge variant="light">This device</Badge> : format.ago(last_seen_at),
              },
              {
                title: 'Actions',
                right: true,
                cell: ({ id, current, user_agent }) =>
                  !current && (
                    <ConfirmButton
                      danger
                      question={`${deviceName(user_agent)} will have to sign in again.`}
                      onConfirm={() => end.mutate({ device_id: id })}
                    >
                      End
                    </ConfirmButton>
                  ),
              },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}
