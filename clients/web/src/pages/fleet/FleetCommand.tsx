import { Alert, Button, Group, Modal, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { CommandInfo, Input, Output } from '@voltrail/client';
import { type ReactNode, useState } from 'react';
import { type Field, Form, Loaded, PagedTable, useAction, useApi, useFormat, VehicleName } from '../../kit';
import { commandFields, commandInput, describeCommand } from './command-form';
import { failureInWords, questionFor, statusInWords } from './command-words';
import { newKey } from './remote';

type Target = { group_id: number } | { vehicle_ids: number[] };
type Props = { name: string; target: Target };
type Plan = { order: Input<'commandJobs.create'>; receipt: Output<'commandJobs.create'> };

const WAKE: Field = { name: 'wake', label: 'Wake sleeping cars', type: 'switch' };

function Progress({ job_id }: { job_id: number }): ReactNode {
  const format = useFormat();
  const job = useApi('commandJobs.get', { job_id }, { refetchMs: 2000 }).data;
  const cancel = useAction('commandJobs.cancel');
  const counts = Object.entries(job?.counts ?? {}).filter(([, count]) => count > 0);
  return (
    <Stack>
      <Group justify="space-between">
        <Text role="status">
          {counts.map(([status, count]) => `${statusInWords(status)}: ${format.number(count)}`).join(' · ')}
        </Text>
        {job?.status === 'running' && (
          <Button variant="default" onClick={() => cancel.mutate({ job_id })}>
            Cancel the rest
          </Button>
        )}
      </Group>
      <PagedTable
        path="commandJobs.results"
        filter={{ job_id }}
        refetchMs={2000}
        label="Results"
        empty="No results."
        columns={[
          { title: 'Car', cell: (result) => <VehicleName id={result.vehicle_id} /> },
          { title: 'Status', cell: (result) => statusInWords(result.status) },
          {
            title: 'Reason',
            cell: (result) => result.error && failureInWords(result.error_code, result.error),
          },
        ]}
      />
    </Stack>
  );
}

function Steps({ name, target, commands }: Props & { commands: CommandInfo[] }): ReactNode {
  const format = useFormat();
  const [plan, setPlan] = useState<Plan | null>(null);
  const check = useAction('commandJobs.create', { quiet: true });
  const start = useAction('commandJobs.create');
  if (start.data?.id) return <Progress job_id={start.data.id} />;
  if (!plan?.receipt.estimate)
    return (
      <Form
        fields={[...commandFields('', commands), WAKE]}
        submitLabel="Estimate the cost"
        onSubmit={async (values) => {
          const order = { ...target, ...commandInput('', commands, values), wake: values.wake === true };
          const receipt = await check.mutateAsync({ ...order, dry_run: true });
          setPlan({ order: { ...order, idempotency_key: newKey() }, receipt });
        }}
      />
    );
  const { command, total, estimate } = plan.receipt;
  const usd = (amount: number): string => format.money(amount, 'USD', 3);
  const chosen = commands.find((one) => one.name === command);
  return (
    <Stack>
      <Text>
        {(chosen && questionFor(chosen, name)) ??
          `${describeCommand(command, plan.order.params, format)}, on ${name}?`}
      </Text>
      <Text>
        Cars: {total}. Expected wakes: {estimate.wakes}. Tesla bills about {usd(estimate.cost_usd)}, of the{' '}
        {usd(estimate.budget_left_usd)} left this month.
      </Text>
      {!estimate.within_budget && (
        <Alert color="red">That is over the budget. An admin can raise it in Settings.</Alert>
      )}
      <Group justify="flex-end">
        <Button variant="default" onClick={() => setPlan(null)}>
          Back
        </Button>
        <Button
          disabled={!estimate.within_budget}
          loading={start.isPending}
          onClick={() => start.mutate(plan.order)}
        >
          Send
        </Button>
      </Group>
    </Stack>
  );
}

/** A button that commands a group or a list of cars: the choice, its estimate, then each car's result. */
export function FleetCommand(props: Props): ReactNode {
  const [opened, { open, close }] = useDisclosure();
  const catalogue = useApi('commands.list', {}, { enabled: opened });
  return (
    <>
      <Button variant="subtle" size="xs" onClick={open}>
        Send a command
      </Button>
      <Modal
        opened={opened}
        onClose={close}
        title={`Command ${props.name}`}
        size="lg"
        closeOnClickOutside={false}
      >
        <Loaded query={catalogue}>{(commands) => <Steps {...props} commands={commands} />}</Loaded>
      </Modal>
    </>
  );
}
