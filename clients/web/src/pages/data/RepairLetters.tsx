import { Alert, Button, Group, List, Text } from '@mantine/core';
import type { DeadLetter } from '@voltrail/client';
import {
  ConfirmButton,
  DataTable,
  type Fields,
  FormButton,
  Loaded,
  MAIN_LIST,
  toast,
  useAction,
  useApi,
  useFormat,
  usePaging,
  type Values,
} from '../../kit';

export function RepairLetters() {
  const format = useFormat();
  const paging = usePaging({}, MAIN_LIST);
  const letters = useApi('telemetry.deadLetters', paging.input);
  return (
    <>
      <Text size="sm" c="dimmed">
        Telemetry that could not be stored. A letter that passes its replay joins the history and leaves this
        list.
      </Text>
      <Loaded query={letters} empty="No rejected messages.">
        {(rows) => (
          <>
            <WholePage ids={paging.visible(rows).map(({ id }) => id)} />
            <DataTable
              label="Dead letters"
              rows={paging.visible(rows)}
              columns={[
                { title: 'Received', cell: (letter) => format.dateTime(letter.received_at) },
                { title: 'VIN', wide: true, cell: (letter) => letter.vin ?? '–' },
                {
                  title: 'Reason',
                  cell: (letter) => <span style={{ overflowWrap: 'anywhere' }}>{letter.reason}</span>,
                },
                {
                  title: '',
                  right: true,
                  cell: (letter) => (
                    <Group gap="xs" justify="flex-end">
                      <Replay letter={letter} />
                      <Discard ids={[letter.id]} label="Discard" />
                    </Group>
                  ),
                },
              ]}
            />
          </>
        )}
      </Loaded>
      {paging.pager(letters.data)}
    </>
  );
}

function WholePage({ ids }: { ids: number[] }) {
  const replay = useAction('repair.replayDeadLetters');
  const { replayed = [], failed = [] } = replay.data ?? {};
  async function replayAll(): Promise<void> {
    // useAction has shown a failure already.
    const result = await replay.mutateAsync({ ids }).catch(() => null);
    if (result?.replayed.length) toast(`Replayed ${result.replayed.length} of ${ids.length}`);
  }
  return (
    <>
      <Group gap="xs" justify="flex-end">
        <Button size="xs" variant="light" loading={replay.isPending} onClick={replayAll}>
          Replay this page
        </Button>
        <Discard ids={ids} label="Discard this page" />
      </Group>
      {failed.length > 0 && (
        <Alert
          color="yellow"
          title={`${replayed.length} replayed, ${failed.length} refused again`}
          withCloseButton
          closeButtonLabel="Dismiss"
          onClose={replay.reset}
        >
          <List size="sm">
            {[...new Set(failed.map(({ reason }) => reason))].map((reason) => (
              <List.Item key={reason}>{reason}</List.Item>
            ))}
          </List>
        </Alert>
      )}
    </>
  );
}

function Replay({ letter }: { letter: DeadLetter }) {
  const replay = useAction('repair.replayDeadLetters');
  const isText = letter.payload_encoding === 'utf8';
  const initial = { vin: letter.vin, payload: isText ? letter.payload : undefined };
  const fields = [
    {
      name: 'payload',
      label: 'Payload',
      type: 'textarea',
      hint: `From ${letter.topic}${isText ? '' : '. It is not text: leave this empty to keep it.'}`,
    },
    { name: 'vin', label: 'VIN', type: 'text' },
    {
      name: 'ts',
      label: 'Time',
      type: 'datetime',
      hint: "Replaces the letter's own",
    },
  ] as const satisfies Fields;
  async function submit({ payload, vin, ts }: Values<typeof fields>): Promise<void> {
    const { failed } = await replay.mutateAsync({
      ids: [letter.id],
      payload: payload === initial.payload ? undefined : payload,
      vin: vin === initial.vin ? undefined : vin,
      ts,
    });
    if (failed[0]) throw new Error(failed[0].reason);
    toast('Letter replayed');
  }
  return (
    <FormButton
      subtle
      label="Replay"
      title="Replay a dead letter"
      fields={fields}
      initial={initial}
      submitLabel="Replay"
      onSubmit={submit}
    />
  );
}

function Discard({ ids, label }: { ids: number[]; label: string }) {
  const discard = useAction('repair.discardDeadLetters', { success: 'Discarded' });
  return (
    <ConfirmButton
      danger
      question={`Delete ${ids.length === 1 ? 'this letter' : `these ${ids.length} letters`}? This cannot be undone.`}
      loading={discard.isPending}
      onConfirm={() => discard.mutate({ ids })}
    >
      {label}
    </ConfirmButton>
  );
}
