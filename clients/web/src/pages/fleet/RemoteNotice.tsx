import { Alert, Button, Group, Modal, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useFormat } from '../../kit';
import { describeCommand } from './command-form';
import { commandTitle } from './command-words';
import type { Order, Remote } from './remote';

/** What is under way, or how the last command went. A control shows its own progress and success. */
export function RemoteNotice({ remote, from }: { remote: Remote; from: Order['from'] }): ReactNode {
  const format = useFormat();
  const outcome = remote.outcome?.order.from === from ? remote.outcome : null;
  const order = outcome?.order ?? remote.underWay.findLast((one) => one.from === from);
  if (!order) return null;
  const title = describeCommand(order.command, order.params, format);
  if (!outcome)
    return (
      (remote.isAsleep || from === 'list') && (
        <Alert role="status" py={8} radius="lg" color="gray">
          {remote.isAsleep ? 'Waking the car. That can take a minute.' : `${title}…`}
        </Alert>
      )
    );
  if (from === 'control' && !outcome.failed) return null;
  const verdict = outcome.isUnclear ? 'is not confirmed' : 'did not work';
  return (
    <Alert
      role={outcome.failed ? 'alert' : 'status'}
      py={8}
      radius="lg"
      color={outcome.failed ? 'red' : 'teal'}
      styles={{ wrapper: { alignItems: 'center' } }}
      withCloseButton
      closeButtonLabel="Dismiss"
      onClose={remote.dismiss}
    >
      <b>{outcome.failed ? `“${title}” ${verdict}` : title}.</b>{' '}
      {outcome.failed ? outcome.text : `Done. ${outcome.text ?? ''}`}
      {outcome.isUnclear && (
        <Button size="xs" variant="default" ml="xs" onClick={() => remote.deliver(order)}>
          Retry
        </Button>
      )}
    </Alert>
  );
}

export function RemoteQuestion({ remote }: { remote: Remote }): ReactNode {
  if (!remote.asking) return null;
  const { question, order } = remote.asking;
  return (
    <Modal opened centered title="Are you sure?" onClose={remote.cancel}>
      <Text>{question}</Text>
      <Group justify="flex-end" mt="md">
        <Button variant="default" data-autofocus onClick={remote.cancel}>
          Cancel
        </Button>
        <Button color="red" onClick={() => remote.deliver(order)}>
          {commandTitle(order.command)}
        </Button>
      </Group>
    </Modal>
  );
}
