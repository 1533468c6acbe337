import { Alert, Button, Group, Loader, Modal, Select, SimpleGrid, Stack, Text } from '@mantine/core';
import { type CommandInfo, type Input, type Vehicle, VoltrailError } from '@voltrail/client';
import {
  Fan,
  Lightbulb,
  Lock,
  LockOpen,
  Megaphone,
  Plug,
  Power,
  Shield,
  ShieldOff,
  Sun,
  Zap,
  ZapOff,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Form, type FormValues, Loaded, Panel, sentence, useAction, useApi } from '../../kit';
import { ADDS_SCHEDULE } from './AddSchedule';
import { carName } from './cars';
import { paramFields, paramsInput } from './command-form';

type Order = Input<'commands.send'>;

const SHORTCUTS = Object.entries({
  lock: Lock,
  unlock: LockOpen,
  climate_on: Fan,
  climate_off: Power,
  charge_start: Zap,
  charge_stop: ZapOff,
  sentry_on: Shield,
  sentry_off: ShieldOff,
  open_charge_port: Plug,
  flash_lights: Lightbulb,
  honk_horn: Megaphone,
  wake: Sun,
});

const OPENS_THE_CAR = /unlock|frunk|trunk|open_tonneau|vent|remote_start|homelink/;

export function questionFor({ name, destructive }: CommandInfo, car: string): string | null {
  if (destructive) return `Send “${sentence(name)}” to ${car}? This cannot be undone.`;
  return OPENS_THE_CAR.test(name)
    ? `Send “${sentence(name)}” to ${car}? Anyone nearby may be able to get in.`
    : null;
}

/** `crypto.randomUUID` is missing on plain HTTP, as on a home network. */
export function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

function Failure({ title, error, onRetry }: { title: string; error: Error; onRetry: () => void }): ReactNode {
  const refused = error instanceof VoltrailError && error.code === 'COMMAND_REFUSED';
  return (
    <Alert color="red" title={`${title}: ${refused ? 'the car refused' : 'not confirmed'}`}>
      <Text size="sm">{error.message}</Text>
      {!refused && (
        <Group mt="xs">
          <Button size="xs" variant="default" onClick={onRetry}>
            Retry
          </Button>
          <Text size="xs">A retry never runs the command twice.</Text>
        </Group>
      )}
    </Alert>
  );
}

function Remote({ vehicle, commands }: { vehicle: Vehicle; commands: CommandInfo[] }): ReactNode {
  const send = useAction('commands.send');
  const [asking, ask] = useState<{ question: string; order: Order } | null>(null);
  const [chosenName, choose] = useState<string | null>(null);
  const chosen = commands.find(({ name }) => name === chosenName);
  const last = send.variables;

  async function request(command: CommandInfo, values: FormValues): Promise<void> {
    if (send.isPending) return;
    const order = {
      vehicle_id: vehicle.id,
      command: command.name,
      params: paramsInput(command, values),
      wake: true,
      idempotency_key: newKey(),
    };
    const question = questionFor(command, carName(vehicle));
    if (question) ask({ question, order });
    else await send.mutateAsync(order);
  }

  return (
    <Stack>
      <SimpleGrid cols={{ base: 2, sm: 4, xl: 6 }} spacing="xs">
        {SHORTCUTS.map(([name, Icon]) => {
          const command = commands.find((one) => one.name === name);
          return (
            command && (
              <Button
                key={name}
                variant="default"
                px={6}
                styles={{ label: { whiteSpace: 'normal' } }}
                leftSection={<Icon size={16} />}
                disabled={send.isPending}
                // The failure shows below the buttons.
                onClick={() => request(command, {}).catch(() => {})}
              >
                {sentence(name)}
              </Button>
            )
          );
        })}
      </SimpleGrid>
      {last && send.isPending && (
        <Alert role="status" icon={<Loader size="xs" />} title={sentence(last.command)}>
          {vehicle.state === 'asleep' || vehicle.state === 'offline'
            ? 'Waking the car, then sending…'
            : 'Waiting for the car…'}
        </Alert>
      )}
      {last && send.data && (
        <Alert role="status" color={send.data.warning ? 'yellow' : 'teal'} title={sentence(last.command)}>
          {send.data.message}
        </Alert>
      )}
      {last && send.error && (
        <Failure title={sentence(last.command)} error={send.error} onRetry={() => send.mutate(last)} />
      )}
      <Stack maw={420}>
        <Select
          label="More commands"
          placeholder="Charge limit, temperature, trunk…"
          searchable
          clearable
          value={chosenName}
          onChange={choose}
          data={[...new Set(commands.map(({ group }) => group))].map((group) => ({
            group: sentence(group),
            items: commands
              .filter((one) => one.group === group && !ADDS_SCHEDULE.includes(one.name))
              .map(({ name }) => ({ value: name, label: sentence(name) })),
          }))}
        />
        {chosen && (
          <Form
            key={chosen.name}
            fields={paramFields(chosen)}
            submitLabel="Send"
            onSubmit={(values) => request(chosen, values)}
          />
        )}
      </Stack>
      {asking && (
        <Modal
          opened
          centered
          title="Confirm command"
          closeButtonProps={{ 'aria-label': 'Close' }}
          onClose={() => ask(null)}
        >
          <Text>{asking.question}</Text>
          <Group justify="flex-end" mt="md">
            <Button variant="default" data-autofocus onClick={() => ask(null)}>
              Cancel
            </Button>
            <Button
              color="red"
              onClick={() => {
                send.mutate(asking.order);
                ask(null);
              }}
            >
              {sentence(asking.order.command)}
            </Button>
          </Group>
        </Modal>
      )}
    </Stack>
  );
}

export function Controls({ vehicle }: { vehicle: Vehicle }): ReactNode {
  const catalogue = useApi('commands.list', {});
  return (
    <Panel title="Controls">
      <Loaded query={catalogue}>{(commands) => <Remote vehicle={vehicle} commands={commands} />}</Loaded>
    </Panel>
  );
}
