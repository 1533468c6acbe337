import { Alert, Badge, Group, Stack, Text } from '@mantine/core';
import type { Me, HomeAssistant as State } from '@voltrail/client';
import type { ReactNode } from 'react';
import { Form, Loaded, Panel, useAction, useApi } from '../../kit';

export function HomeAssistant({ me }: { me: Me }): ReactNode {
  const query = useApi('homeAssistant.get');
  return (
    <Panel title="Home Assistant">
      <Loaded query={query}>
        {(state) => (
          <Stack maw={560}>
            <Status state={state} />
            {state.blocked && <Alert color={state.publishing ? 'yellow' : 'gray'}>{state.blocked}</Alert>}
            {/* Controls that are blocked can still be taken back. */}
            {(state.controls || !state.blocked) && <Consents state={state} me={me} />}
          </Stack>
        )}
      </Loaded>
    </Panel>
  );
}

function summarize({ publishing, controls, unlocking, blocked, acts_as }: State): [string, string, string] {
  if (!publishing) return ['gray', 'Off', 'Home Assistant does not see your cars.'];
  if (!controls)
    return ['blue', 'Sensors only', 'Home Assistant is shown the cars, and cannot command them.'];
  if (blocked) return ['yellow', 'Paused', 'Controls are on, but no command is followed.'];
  const who = acts_as?.name ? ` as ${acts_as.name}` : '';
  return ['green', 'Controls on', `It commands${who}, and ${unlocking ? 'can' : 'cannot'} unlock.`];
}

function Status({ state }: { state: State }): ReactNode {
  const [color, label, sentence] = summarize(state);
  return (
    <Group gap="xs" role="status">
      <Badge variant="light" color={color}>
        {label}
      </Badge>
      <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
        {sentence}
      </Text>
    </Group>
  );
}

function Consents({ state, me }: { state: State; me: Me }): ReactNode {
  const update = useAction('homeAssistant.update', { success: 'Saved' });
  const hasUsers = me.mode !== 'open';
  const users = useApi('users.list', undefined, { enabled: hasUsers }).data ?? [];
  const user_id = state.acts_as?.user_id ?? me.id;
  const choices = users
    .filter(({ id, role }) => role !== 'viewer' || id === user_id)
    .map(({ id, subject }) => ({ value: id, label: subject }));
  return (
    <Form
      fields={[
        { name: 'controls', label: 'Let it command cars', type: 'switch', hint: state.consent.controls },
        {
          name: 'unlocking',
          label: 'Also let it unlock and open',
          type: 'switch',
          hint: state.consent.unlocking,
          when: ({ controls }) => controls === true,
        },
        {
          name: 'user_id',
          label: 'It acts as',
          type: 'select',
          required: true,
          options: choices,
          hint: 'It reaches only the cars that this user may command, and the audit log names them.',
          when: ({ controls }) => controls === true && choices.length > 0,
        },
      ]}
      initial={{ controls: state.controls, unlocking: state.unlocking, user_id }}
      submitLabel="Save"
      onSubmit={({ unlocking = false, ...rest }) => update.mutateAsync({ unlocking, ...rest })}
    />
  );
}
