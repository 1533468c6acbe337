import { Button, Group, Modal, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';

type Props = {
  question: ReactNode;
  onConfirm: () => unknown;
  danger?: boolean;
  loading?: boolean;
  children: ReactNode;
};

export function ConfirmButton({ question, onConfirm, danger, loading, children }: Props) {
  const [opened, { open, close }] = useDisclosure();
  const color = danger ? 'red' : undefined;
  function confirm(): void {
    close();
    onConfirm();
  }
  return (
    <>
      <Button size="xs" variant="light" color={color} loading={loading} onClick={open}>
        {children}
      </Button>
      <Modal opened={opened} onClose={close} title="Are you sure?">
        <Text component="div">{question}</Text>
        <Group justify="flex-end" mt="md">
          <Button variant="default" onClick={close} data-autofocus>
            Cancel
          </Button>
          <Button color={color} disabled={!opened} onClick={confirm}>
            {children}
          </Button>
        </Group>
      </Modal>
    </>
  );
}
