import { Notification, Portal, Stack } from '@mantine/core';
import { messageOf } from './refusals';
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

const shownInPlace = new WeakSet<object>();

export function markShown(error: unknown): void {
  if (error instanceof Error) shownInPlace.add(error);
}

/** Waits a turn, in which the form that sent the request may show the error beside its field instead. */
export function toastError(error: Error): void {
  setTimeout(() => shownInPlace.has(error) || toast(messageOf(error), 'error'));
}

export function Toasts() {
  return (
    <Portal>
      <Stack
        gap="xs"
        pos="fixed"
        // On a phone, above the tabs.
        bottom={{ base: 'calc(68px + env(safe-area-inset-bottom))', sm: 16 }}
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
