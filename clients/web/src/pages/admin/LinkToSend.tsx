import { Modal } from '@mantine/core';
import { useFormat } from '../../kit';
import { ShownOnce } from './ShownOnce';

export type Sendable = { title: string; url: string; expires_at: string };

export function LinkToSend({ link, onDone }: { link: Sendable; onDone(): void }) {
  const format = useFormat();
  return (
    <Modal opened onClose={onDone} title="Send this link" closeOnClickOutside={false}>
      <ShownOnce
        title={link.title}
        secret={new URL(link.url, location.origin).href}
        advice={`Whoever opens it gets the account, so send it privately. It works once, until ${format.dateTime(link.expires_at)}.`}
        onDone={onDone}
      />
    </Modal>
  );
}
