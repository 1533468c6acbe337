import { Notification, Portal, Stack } from '@mantine/core';
import { createStore, useStore } from './store';

type Toast = { id: number; message: string; kind: 'success' | 'error' };

const VISIBLE_MS = { success: 4_000, error: 12_000 };
const toasts = createStore<Toast[]>([]);
let lastId = 0;

function dismiss(id: number): void {
  toasts.set(toasts.get().filter((shown) => shown.id !== id));
}

export function toast(message: string, kind: Toast['kind'] = 'success'): void {
  const id = ++lastId;
  toasts.set([...toasts.get().slice(-3), { id, message, kind }]);
  setTimeout(() => dismiss(id), VISIBLE_MS[kind]);
}

export function Toasts() {
  return (
    <Portal>
      <Stack
        gap="xs"
        pos="fixed"
        bottom={16}
        right={16}
        w="min(360px, 100vw - 32px)"
        style={{ zIndex: 1000 }}
      >
        {useStore(toasts).map(({ id, message, kind }) => (
          <Notification
            key={id}
            withBorder
            color={kind === 'error' ? 'red' : 'teal'}
            onClose={() => dismiss(id)}
            closeButtonProps={{ 'aria-label': 'Dismiss' }}
          >
            {message}
          </Notification>
        ))}
      </Stack>
    </Portal>
  );
}
